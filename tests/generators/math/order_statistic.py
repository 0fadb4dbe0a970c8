import re

from tests.generators.reading import integers, only
from tests.generators.solving import solves


@solves("OrderStatistic", levels=(0, 1, 2, 3, 5, 8))
def order_statistic(prompt):
    rank, listing = re.search(r"the (?:(\d+)\w\w )?largest number: (.*)\?", prompt).groups()
    numbers = integers(listing)
    return str(only(n for n in numbers if sum(other >= n for other in numbers) == int(rank or 1)))
