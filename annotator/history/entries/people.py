"""What History says about accounts, teams and the links that let people in."""

from annotator import wording
from annotator.history import Entry, Quoted


def _a(role: str) -> str:
    return "an annotator" if role == "annotator" else f"a {role}"


class PersonAdded(Entry):
    person: str
    admin: bool

    def __str__(self) -> str:
        return f"made an account for {self.person}" + (", as an admin" if self.admin else "")


class FirstAdminJoined(Entry):
    def __str__(self) -> str:
        return "became the first admin, by the link that the server printed"


class PersonChanged(Entry):
    """None means that it stayed as it was."""

    person: str
    username: str | None = None
    email: str | None = None
    is_superuser: bool | None = None
    is_active: bool | None = None

    def __str__(self) -> str:
        mail = "changed the mail address of {} to {email}" if self.email else "removed the mail address of {}"
        admin = "made {} an admin" if self.is_superuser else "took the admin's rights from {}"
        steps = [
            (self.is_active, "reopened the account of {}" if self.is_active else "closed the account of {}"),
            (self.is_superuser, admin),
            (self.email, mail),
            (self.username, "renamed {} to {name}"),
        ]
        done = [step for value, step in steps if value is not None]
        return wording.done_to(self.person, done, then="them", email=self.email or "", name=self.username or "")


class NameSetAside(Entry):
    name: str
    new_name: str

    def __str__(self) -> str:
        return f"renamed {self.name} to {self.new_name}, since someone joined under that name"


class PasswordLinkMade(Entry):
    person: str

    def __str__(self) -> str:
        return f"made a password link for {self.person}"


class TokenMade(Entry):
    person: str
    purpose: Quoted

    def __str__(self) -> str:
        return f"made the API token “{self.purpose}” for {self.person}"


class TokensRevoked(Entry):
    person: str
    purposes: list[Quoted]

    def __str__(self) -> str:
        return f"revoked {wording.named('API token', self.purposes)} of {self.person}"


class InvitationMade(Entry):
    role: str
    people: int
    days: int

    def __str__(self) -> str:
        whom, days = wording.some(self.people, self.role), wording.some(self.days, "day")
        return f"made an invitation link for {whom}, which works for {days}"


class InvitationWithdrawn(Entry):
    role: str

    def __str__(self) -> str:
        return f"withdrew an invitation link for {self.role}s"


class InvitationEnded(Entry):
    opened_by: str

    def __str__(self) -> str:
        return f"ended an invitation link, since {self.opened_by}, who has left the team, opened it"


class TeamJoined(Entry):
    role: str
    invited_by: str

    def __str__(self) -> str:
        return f"joined the team as {_a(self.role)}, by a link" + (
            f" from {self.invited_by}" if self.invited_by else ""
        )


class MemberAdded(Entry):
    person: str
    role: str

    def __str__(self) -> str:
        return f"added {self.person} to the team, as {_a(self.role)}"


class MemberChanged(Entry):
    """None means that it stayed as it was."""

    person: str
    role: str | None = None
    group: Quoted | None = None
    active: bool | None = None

    def __str__(self) -> str:
        steps = [
            (self.active, "let {} into the team again" if self.active else "removed {} from the team"),
            (self.role, f"made {{}} {_a(self.role or '')}"),
            (self.group, "put {} in the group “{group}”" if self.group else "took {} out of their group"),
        ]
        done = [step for value, step in steps if value is not None]
        return wording.done_to(self.person, done, then="them", group=self.group or "")


class LeadSucceeded(Entry):
    successor: str
    closed: str

    def __str__(self) -> str:
        return f"made {self.successor} a lead, since the account of {self.closed} was closed"
