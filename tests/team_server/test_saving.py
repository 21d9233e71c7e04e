from functools import partial


def test_of_two_tabs_that_save_on_one_revision_at_the_same_moment_only_one_is_applied(site, at_once):
    project = site.project()
    first = project.member("first")
    [assignment] = project.assign(project.upload(["gout and asthma"]), first)
    [sheet] = project.open(first, assignment)

    def mark(start, end):
        edit = {"before": None, "after": {"start": start, "end": end, "label": "1"}}
        return project.save(first, assignment, dict(sheet), "edit", edits=[edit])["status"]

    assert at_once(partial(mark, 0, 4), partial(mark, 9, 15)).count("applied") == 1
    assert len(project.open(first, assignment)[0]["spans"]) == 1
