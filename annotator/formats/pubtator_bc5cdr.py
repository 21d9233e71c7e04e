"""PubTator as BC5CDR and BioRED write it: a MeSH id has no prefix."""

from functools import partial

from annotator.formats import pubtator

write = partial(pubtator.write, bare_mesh=True)
