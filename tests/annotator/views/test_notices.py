from django.template.loader import render_to_string

from annotator.formats.notices import Notices


def test_a_page_gives_the_first_place_as_an_example():
    notices = Notices()
    notices.add("Labels added to the project", "<Drug>", 1200)
    notices.add("Spans left out", "line 4")
    page = render_to_string("annotator/parts/notices.html", {"notices": notices.lines()})
    assert "Labels added to the project: 1,200 (for example, &lt;Drug&gt;)" in page
    assert "Spans left out: 1 (line 4)" in page
