"""Who is asking: biometric fusion, the gallery, and the identity engine."""
