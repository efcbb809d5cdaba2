from itertools import islice
from pathlib import Path
from nextpick.formats import dataset, text
def read_examples(path, problem, limit=None):
    return list(islice(dataset.parse(text.read_text(Path(path))), limit))
