import csv


def rows(path):
    """A CSV file's content, whatever the order of its rows and columns."""
    with open(path) as file:
        return sorted(sorted(row.items()) for row in csv.DictReader(file))
