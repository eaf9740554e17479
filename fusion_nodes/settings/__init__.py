"""Every setting, declared once. Parameters, validation and the reference page follow from it."""
