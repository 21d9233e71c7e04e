from django.urls import URLPattern, URLResolver, path

from curation.adjudication import api as adjudication_api
from curation.adjudication import views as adjudication_views
from curation.concordance import urls as concordance
from curation.corrections import api as corrections_api
from curation.corrections import editing
from curation.corrections import views as corrections_views
from curation.dictionary_check import api as dictionary_check_api
from curation.dictionary_check import views as dictionary_check_views
from curation.doubts import api as doubts_api
from curation.doubts import views as doubts_views
from curation.evaluation import urls as evaluation
from curation.gold import api as gold_api
from curation.gold import views as gold_views
from curation.releases import api as releases_api
from curation.releases import views as releases_views
from curation.review import api as review_api
from curation.review import views as review_views
from curation.scores import SCORES
from metrics.urls import page_of_figures

project_pages: list[URLPattern | URLResolver] = [
    *concordance.project_pages,
    path("gold/", gold_views.front, name="gold"),
    path("gold/rule/", gold_views.build_by_rule, name="gold-rule"),
    path("gold/rule/<int:job_id>/apply/", gold_views.apply_preview, name="gold-apply"),
    path("gold/adjudication/", adjudication_views.adjudication, name="gold-adjudication"),
    path("gold/documents/", gold_views.documents, name="gold-documents"),
    path("gold/documents/<int:document_id>/edit/", editing.edit_gold, name="gold-edit"),
    path("review/", review_views.front, name="review-front"),
    path("review/reviews/", review_views.reviews, name="reviews"),
    path("review/reviews/<int:review_id>/", review_views.review, name="review"),
    path("review/reviews/<int:review_id>/end/", review_views.end, name="end-review"),
    path("review/reviews/<int:review_id>/work/", review_views.work, name="review-work"),
    path("feedback/", review_views.own_feedback, name="feedback"),
    path("review/corrections/", corrections_views.corrections, name="corrections"),
    path("review/corrections/<int:correction_id>/", corrections_views.correction, name="correction"),
    path("review/corrections/<int:correction_id>/undo/", corrections_views.undo, name="undo-correction"),
    path("review/corrections/jobs/<int:job_id>/", corrections_views.job, name="correction-job"),
    path("gold/dictionary/", dictionary_check_views.dictionary, name="gold-dictionary"),
    path("gold/dictionary/check/", dictionary_check_views.check_again, name="gold-check"),
    page_of_figures(SCORES),
    path("review/doubts/", doubts_views.doubts, name="doubts"),
    path("gold/releases/", releases_views.releases, name="gold-releases"),
    path("gold/releases/<int:release_id>/", releases_views.release, name="gold-release"),
    path("gold/releases/<int:release_id>/delete/", releases_views.delete_release, name="gold-delete-release"),
    path("gold/releases/<int:release_id>/data-sheet/", releases_views.download, name="gold-data-sheet"),
    path("gold/releases/<int:release_id>/files/<int:file_id>/", releases_views.download, name="gold-file"),
    *evaluation.project_pages,
]
project_api: list[URLPattern | URLResolver] = [
    *concordance.project_api,
    path("gold/", gold_api.Standing.as_view()),
    path("gold/documents/", gold_api.GoldDocuments.as_view()),
    path("gold/documents/<int:document_id>/sync/", corrections_api.GoldSync.as_view(), name="api-gold-sync"),
    path(
        "gold/documents/<int:document_id>/candidates/",
        corrections_api.GoldCandidates.as_view(),
        name="api-gold-candidates",
    ),
    path("gold/corrections/", corrections_api.Corrections.as_view()),
    path("gold/corrections/<int:correction_id>/", corrections_api.OneCorrection.as_view()),
    path("gold/corrections/<int:correction_id>/undo/", corrections_api.Undo.as_view()),
    path("gold/changes/", corrections_api.Changes.as_view()),
    path("gold/jobs/<int:job_id>/", corrections_api.CorrectionJob.as_view()),
    path("reviews/", review_api.Reviews.as_view()),
    path("reviews/<int:review_id>/", review_api.OneReview.as_view()),
    path("reviews/<int:review_id>/documents/", review_api.ReviewDocuments.as_view()),
    path("reviews/<int:review_id>/documents/<int:item_id>/", review_api.OneVerdict.as_view()),
    path("reviews/<int:review_id>/sync/", review_api.ReviewSync.as_view(), name="api-review-sync"),
    path("reviews/<int:review_id>/candidates/", review_api.ReviewCandidates.as_view(), name="api-review-candidates"),
    path("review-rates/", review_api.Rates.as_view()),
    path("my/reviews/", review_api.Feedback.as_view()),
    path("gold/builds/", gold_api.Builds.as_view()),
    path("gold/builds/<int:job_id>/", gold_api.OneBuild.as_view()),
    path("gold/adjudications/", adjudication_api.Adjudications.as_view()),
    path("gold/adjudications/jobs/<int:job_id>/", adjudication_api.AdjudicationJob.as_view()),
    path("gold/dictionary-check/", dictionary_check_api.DictionaryCheck.as_view()),
    path("gold/doubts/", doubts_api.Doubts.as_view()),
    path("gold/doubts/search/", doubts_api.Search.as_view()),
    path("gold/misses/", dictionary_check_api.Misses.as_view()),
    path("gold/releases/", releases_api.Releases.as_view()),
    path("gold/releases/<int:release_id>/", releases_api.OneRelease.as_view()),
    path("gold/releases/<int:release_id>/data-sheet/", releases_api.ReleaseDownload.as_view()),
    path("gold/releases/<int:release_id>/model/", releases_api.ReleaseModel.as_view()),
    path("gold/releases/<int:release_id>/files/", releases_api.ReleaseFiles.as_view()),
    path("gold/releases/<int:release_id>/files/<int:file_id>/", releases_api.ReleaseDownload.as_view()),
    *evaluation.project_api,
]
