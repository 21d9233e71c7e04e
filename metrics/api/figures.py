from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import to_builtins
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions.versions import version_of
from annotator.api.base import Endpoint
from annotator.formats.writing.relations import links_of
from annotator.serializers.versions import BasedOn
from annotator.text.annotations import Annotations
from annotator.text.document import Document
from annotator.text.layers import layers_of
from metrics import thresholds
from metrics.figures import catalogue, files, report
from metrics.figures.catalogue import named
from metrics.figures.opening import open_study
from metrics.figures.scope import DocumentsInput, ScopeInput

if TYPE_CHECKING:
    from metrics.figures.study import Study

PAGING = [OpenApiParameter("limit", int), OpenApiParameter("offset", int)]


class FigureSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    method = serializers.CharField()


class FigureColumnSerializer(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    kind = serializers.CharField()


class FigureRowSerializer(serializers.Serializer):
    values = serializers.DictField(
        help_text="By column key. Scores and shares are fractions, and times are seconds. A figure that may be "
        "undefined is an object with `value`, `low`, `high` and `note`; where `value` is null, `note` says why."
    )
    url = serializers.CharField(help_text="The page with the documents behind the row.")
    action = serializers.DictField(allow_null=True, help_text="The row's button on the page.")


class FigureRowsSerializer(FigureSerializer):
    finding = serializers.CharField()
    undefined = serializers.CharField(help_text="Why there are no rows, if there are none.")
    columns = FigureColumnSerializer(many=True)
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = FigureRowSerializer(many=True)


class ComparedDocumentSerializer(serializers.Serializer):
    id = serializers.CharField()
    batch = serializers.IntegerField()
    text = serializers.CharField()
    versions = serializers.ListField(
        child=serializers.DictField(),
        help_text="Each has `people` and their `spans`, with any `relations` and `categories` as in the native file.",
    )
    suggestions = serializers.ListField(child=serializers.DictField(), allow_null=True)
    suggested_relations = serializers.ListField(child=serializers.DictField(), required=False)
    suggested_categories = serializers.ListField(child=serializers.CharField(), required=False)
    gold = serializers.DictField(required=False, help_text="With `show=gold`: like a version, without `people`.")


# The base of the routes that need a study. A docstring here would describe each of them in the schema.
class Studying(Endpoint):
    access = Access.LEAD
    _study: "Study | None" = None

    def study(self) -> "Study":
        self._study = open_study(self.project, self.user, **self.parsed(ScopeInput))
        self._study.catch_up()
        return self._study

    def finalize_response(self, *arguments: Any, **named: Any) -> Response:
        if self._study:
            self._study.forget()
        return super().finalize_response(*arguments, **named)

    def page_of(self, rows: Any) -> Sequence[Any]:
        return self.paginate_queryset(rows) or []

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # Some of these answer with a file, which a client may well ask for by its type.
        return super().perform_content_negotiation(request, force=True)


class Figures(Studying):
    serializer_class = FigureSerializer

    @extend_schema(operation_id="figures_list", responses=FigureSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every figure that can be had for a project."""
        layers = layers_of(self.project.scheme)
        figures = [one for one in catalogue.all_figures().values() if any(one.fits(layer, layers) for layer in layers)]
        listed = self.page_of([one.worded_for(layers[0]) for one in figures])
        return self.get_paginated_response(FigureSerializer(listed, many=True).data)


class FigureRows(Studying):
    @extend_schema(parameters=[ScopeInput, *PAGING], responses=FigureRowsSerializer)
    def get(self, request: Request, slug: str, name: str) -> Response:
        """One figure's table, a page of rows at a time, with its method and finding. `figures/` lists the names."""
        study = self.study()
        figure = named(name).worded_for(study.layer)
        table = figure.compute(study)
        rows = files.records(table, self.page_of(table.rows))
        return Response(files.description(figure, table) | self.get_paginated_response(rows).data)


class FigureCsv(Studying):
    @extend_schema(parameters=[ScopeInput], responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str, name: str) -> HttpResponse:
        """Downloads all the rows of one figure as CSV."""
        return files.csv_file(self.study(), named(name))


class FigureSvg(Studying):
    @extend_schema(parameters=[ScopeInput], responses={(200, "image/svg+xml"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str, name: str) -> HttpResponse:
        """Downloads one figure's chart as SVG. Not every figure has a chart."""
        return files.svg_file(self.study(), named(name))


class FigureDocuments(Studying):
    serializer_class = ComparedDocumentSerializer

    @extend_schema(parameters=[ScopeInput, DocumentsInput], responses=ComparedDocumentSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The documents behind a figure, such as the disagreements, with each person's annotations."""
        from metrics.figures.documents import behind
        from metrics.figures.side_by_side import compare

        def native(stored: Annotations) -> dict[str, Any]:
            document = Document("", "").annotated(self.project.scheme.named(stored))
            layers = {"relations": links_of(document), "categories": [one.label for one in document.categories]}
            return {"spans": document.spans} | {name: layer for name, layer in layers.items() if layer}

        def suggested(stored: Annotations | None) -> dict[str, Any]:
            layers = {"spans": None} if stored is None else native(stored)
            return {"suggestions": layers.pop("spans")} | {f"suggested_{name}": own for name, own in layers.items()}

        study, chosen = self.study(), self.parsed(DocumentsInput)
        ids = self.page_of(behind(study, **chosen))
        found = [
            {
                "id": each.document.name,
                "batch": each.document.batch.number,
                "text": each.document.text,
                "versions": [{"people": dict(own.people), **native(own.annotations)} for own in each.versions],
                **suggested(each.shown),
                **({} if each.gold is None else {"gold": native(each.gold)}),
            }
            for each in compare(study, ids, **chosen)
        ]
        return self.get_paginated_response(to_builtins(found))


class Report(Studying):
    @extend_schema(parameters=[ScopeInput, report.ReportInput], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str) -> Response:
        """The methods paragraph and every figure, as `forelabel report --json` prints them."""
        return Response(report.as_json(self.study(), **self.parsed(report.ReportInput)))


class ReportFile(Studying):
    @extend_schema(parameters=[ScopeInput, report.ReportInput], responses={(200, "text/html"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """Downloads the study report as one HTML file, with the methods paragraph and every figure."""
        return report.as_file(self.study(), **self.parsed(report.ReportInput))


class ThresholdsOut(thresholds.ThresholdsInput):
    version = serializers.CharField()


class ThresholdsChange(thresholds.ThresholdsInput, BasedOn):
    pass


class Thresholds(Endpoint):
    access = Access.LEAD
    serializer_class = ThresholdsOut

    def get(self, request: Request, slug: str) -> Response:
        """The agreement and the dictionary precision, in percent, above which work counts as reliable.

        `by_sentence` says whether people are compared on each sentence of a text that they labelled whole.
        """
        current = thresholds.current(self.project)
        return Response({**current, "version": version_of(current)})

    @extend_schema(request=ThresholdsChange)
    def patch(self, request: Request, slug: str) -> Response:
        """Changes a threshold or `by_sentence`. If `based_on` is an outdated `version`, the answer is 409."""
        with self.writing(thresholds.versioned(self.project)):
            thresholds.change(self.project, **self.parsed(thresholds.ThresholdsInput, partial=True))
        return self.get(request, slug)
