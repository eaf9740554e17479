from time import perf_counter


def best_times(functions, inputs, rounds=15):
    """Seconds per call of each function. They take turns, so a busy machine slows all alike."""
    best = [float("inf")] * len(functions)
    for _ in range(rounds):
        for index, function in enumerate(functions):
            start = perf_counter()
            for each in inputs:
                function(each)
            best[index] = min(best[index], (perf_counter() - start) / len(inputs))
    return best


def table(header, rows):
    """Prints Markdown, a row at a time."""
    print("| " + " | ".join(header) + " |\n|" + " --- |" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
