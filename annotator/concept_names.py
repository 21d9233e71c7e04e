"""What concept ids are called. The app that has the vocabularies enters itself here, in its `ready`."""

from collections.abc import Callable, Collection, Iterable, Mapping

from annotator.models import Project
from annotator.text.annotations import Annotations
from annotator.text.concepts import canonical, split_ids

LOOK_UPS: list[Callable[[Project, Collection[str]], Mapping[str, str]]] = []


def names_of(project: Project, ids: Collection[str]) -> dict[str, str]:
    """The name of each of these single ids that the project's dictionaries, or a vocabulary in use here, know."""
    return {concept: name for look_up in LOOK_UPS if ids for concept, name in look_up(project, ids).items()}


def names_of_each(project: Project, concepts: Mapping[int, Iterable[str]]) -> dict[int, dict[str, str]]:
    """`names_of` for several lists of spans' concepts, in one look-up."""
    ids = {key: {one for concept in own if concept for one in split_ids(concept)} for key, own in concepts.items()}
    names = names_of(project, set().union(*ids.values()))
    return {key: {one: names[one] for one in sorted(own & names.keys())} for key, own in ids.items()}


def names_on_page(project: Project, shown: Iterable[Annotations | None]) -> dict[str, str]:
    """The names of the ids of these spans and relations. The tags that draw them read it as `concept_names`."""
    concepts: set[str] = set()
    for annotations in filter(None, shown):
        concepts.update(span.concept for span in annotations.spans)
        concepts.update(end for relation in annotations.relations for end in relation.ends if isinstance(end, str))
    return names_of_each(project, {0: map(canonical, concepts)})[0]


def described(concept: str, names: Mapping[str, str]) -> str:
    """A span's concept as leads read it: "Gout (MESH:D006073)", or only the id if it has no name."""
    return " + ".join(f"{names[one]} ({one})" if one in names else one for one in split_ids(canonical(concept)))
