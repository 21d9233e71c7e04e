"""A search in all that suggests terms: a project's dictionaries, and the shipped vocabularies that are tied."""

from preannotate.concepts.ties import suggested_labels
from preannotate.models import SourceKind, StoredSource
from preannotate.project_dictionaries import Terms
from preannotate.sources.catalogue import Catalogue
from preannotate.vocabularies.shipped import vocabulary_named

_MOST = 100  # concepts of one vocabulary


class AllTerms(Terms):
    """A vocabulary is too large to hold or to browse: only the concepts that its index finds are looked at."""

    is_preparing = False  # some vocabulary is left out, since its index is not there yet

    def _catalogue(self, source: StoredSource, query: str) -> Catalogue | None:
        if source.kind != SourceKind.VOCABULARY:
            return super()._catalogue(source, query)
        if not query.strip() or not (label := suggested_labels(source.project.scheme).get(source.key)):
            return None
        vocabulary = vocabulary_named(source.key)
        if not vocabulary.has_ids:
            return Catalogue.of(vocabulary.entries(label.name))
        # These load numpy.
        from preannotate.concepts.building import Missing, ready
        from preannotate.concepts.indexes import shipped_folder
        from preannotate.vocabularies.search import search

        built, is_missing = ready(source.project, [vocabulary.index(shipped_folder())])
        try:
            found = [hit.concept for index in built for hit in search(index, query, _MOST)]
        except Missing:
            found, is_missing = [], True
        self.is_preparing |= is_missing
        return Catalogue.of(vocabulary.entries(label.name, found))
