"""A shipped vocabulary as a source of suggestions."""

from functools import cache

from preannotate.presets.declared import stop_list
from preannotate.sources.dictionary import Dictionary, Labelling
from preannotate.sources.term_index import TermIndex
from preannotate.vocabularies.shipped import STARTER_LISTS, vocabulary_named

_MESH_STOPS = "pubmed-queries"  # the preset that lists the headings which a text hardly ever means: "Disease", "Role"


class VocabularySource(Dictionary):
    def __init__(self, name: str, label: str, labelling: Labelling) -> None:
        """With no `label`, its spans get the vocabulary's usual one."""
        self.vocabulary = vocabulary = vocabulary_named(name)
        self.label, self.is_for_any_label = label or vocabulary.label, not label
        stops = stop_list(_MESH_STOPS if vocabulary.has_ids else STARTER_LISTS)
        labelling = labelling._replace(language=vocabulary.language, stop_list=stops)
        super().__init__(vocabulary.title, _terms(name, self.label), labelling)


@cache
def _terms(name: str, label: str) -> TermIndex:
    return TermIndex(vocabulary_named(name).entries(label))
