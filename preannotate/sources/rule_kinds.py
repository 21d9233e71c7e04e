"""A rule of any kind: its label tells whether it suggests spans, relations or a category."""

import re

from msgspec import structs

from annotator.text import Scheme
from annotator.text.label import label_key
from preannotate.sources import any_label_named
from preannotate.sources.category_rules import CategoryRule
from preannotate.sources.link_rules import LinkRule
from preannotate.sources.rules import Rule, RuleSource
from preannotate.sources.stand_ins import SPAN_OF

FinalRule = LinkRule | CategoryRule  # these run once a document's spans are final
AnyRule = RuleSource | FinalRule


def compile_rule(rule: Rule, scheme: Scheme, stop_list: frozenset[str] = frozenset()) -> AnyRule:
    """Raises InputError if the rule is not sound."""
    label = None if rule.block else any_label_named(rule.label, scheme, rule.kind)
    if label is None or label.kind == "span":
        return RuleSource(rule, scheme, stop_list)
    return (LinkRule if label.kind == "relation" else CategoryRule)(rule, label, scheme)


def pinned(rule: Rule, scheme: Scheme) -> Rule:
    """A sound rule as it is stored: it says its kind and direction, so that a wider scheme cannot change them."""
    compiled = compile_rule(rule, scheme)
    return structs.replace(
        rule,
        kind=None if isinstance(compiled, RuleSource) else compiled.label.kind,
        backwards=isinstance(compiled, LinkRule) and compiled.backwards,
    )


def portable(rule: Rule, scheme: Scheme) -> Rule:
    """A `pinned` rule with today's names of its labels, as another project or a command could read it."""

    def today(placeholder: re.Match[str]) -> str:
        label = scheme.find(placeholder[1])
        renamed = f"{{{{@{label.name}}}}}" if label and label_key(label.name) != label_key(placeholder[1]) else ""
        return renamed if SPAN_OF.fullmatch(renamed) else placeholder[0]

    label = rule.label_in(scheme)
    return structs.replace(
        rule,
        label=label.name if label else "",
        pattern=SPAN_OF.sub(today, rule.pattern),
        parts={name: SPAN_OF.sub(today, part) for name, part in rule.parts.items()},
        between=label.between if label else "spans",
        one_of=(label.group.name or "Categories") if label and label.group.one_of else "",
    )
