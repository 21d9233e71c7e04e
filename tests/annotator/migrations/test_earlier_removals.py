"""How an upgrade reads the removals and links of versions that recorded neither."""

import pytest

from annotator.models import Link, Membership, Role, User
from annotator.text import Document
from tests.annotator.cast import reaches, works
from tests.released.earlier import mend_rows
from tests.support import add_batches


def upgrade():
    Membership.objects.update(removed_at=None)
    Link.objects.update(maker=None)
    Link.known_to.through.objects.all().delete()
    mend_rows("annotator.migrations.0006_read_earlier_removals")


def test_the_removed_stay_out_and_a_name_in_a_file_does_not(project, lead, first, person, change, invite, pages_as):
    named, both = person("named"), person("both", project)
    work = [Document("1", "gout", annotator=name) for name in ("named", "both")]
    add_batches(project, work, spans_as="annotations")
    for user in (first, both):
        change(user, active=False)
        project.history.create(user=lead, action=f"Team › {user}", details="active: false")  # as 0.2.0 wrote it
    upgrade()
    browsers = [pages_as(user) for user in (first, both, named)]
    for browser in browsers:
        browser.post(invite(lead))
    assert [reaches(browser) for browser in browsers] == [False, False, True]


@pytest.mark.parametrize(
    ("who", "loss"), [("deputy", {"role": Role.ANNOTATOR}), ("deputy", {"active": False}), ("first", {"active": False})]
)
def test_a_link_ends_if_someone_who_may_have_it_has_left(deputy, first, invite, who, loss):
    link = invite(deputy)
    Membership.objects.filter(user__username=who).update(**loss)
    upgrade()
    assert not works(link)


def test_a_password_link_ends_if_its_admin_has_left(admin, first, api_as):
    link = api_as(admin).post(f"/api/v1/people/{first.id}/password-link/").data["url"]
    upgrade()
    assert works(link)
    User.objects.filter(id=admin.id).update(is_superuser=False)
    upgrade()
    assert not works(link)


def test_any_other_link_works_until_a_member_is_removed(deputy, first, invite, change):
    link = invite(deputy)
    upgrade()
    assert works(link)
    change(first, active=False)
    assert not works(link)
