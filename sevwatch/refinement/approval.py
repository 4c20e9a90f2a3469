"""What a proposal would do to the rubric, and approving exactly that."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from sevwatch.model.errors import StaleForm
from sevwatch.refinement import patches, rubric_changes
from sevwatch.refinement.proposals import Edit, ExampleRun, edits, next_version, run_own_examples
from sevwatch.rules import Rubric
from sevwatch.rules.succession import after_upgrade
from sevwatch.store.rubrics import Adoption
from sevwatch.streams.live import Live

Step = Literal["shadow", "promote", "rollback"]


class Proposal(BaseModel):
    patch: str = Field("", description="YAML that goes on top of the rubric in force.")
    rule: str = Field("", description="A rule that is in shadow, or that asks for a review.")
    mode: Literal["enforce", "review"] = "enforce"
    version: str = Field("", description="A name for the new version or, to roll back, the one to go to.")
    rollback: bool = Field(False, description="For a backtest: of going back to `version`.")
    tested: str = Field("", description="From a backtest or a dry run. Anything else is then refused.")
    note: str = ""
    accept_loss: bool = False
    dry_run: bool = False

    @property
    def rules(self) -> list[str]:
        return [self.rule] if self.rule else []


class Prospect(NamedTuple):
    old: Rubric
    new: Rubric
    step: Step
    """The mildest that can put it in force."""
    live: list[str]
    examples: ExampleRun

    @property
    def tested(self) -> str:
        """Names the change together with the version that it was made on."""
        return f"{self.old.digest}-{self.new.digest}"

    @property
    def edits(self) -> list[Edit]:
        return edits(self.old, self.in_mode("shadow"))

    def in_mode(self, mode: Literal["shadow", "enforce"]) -> Rubric:
        """Rules that start in shadow are backtested as they would later be enforced."""
        added = patches.added_rules(self.old, self.new) if self.step == "shadow" else []
        kept = [rule for rule in added if mode == "enforce" and self.new.rules[rule].mode == "review"]
        return patches.with_mode(self.new, (rule for rule in added if rule not in kept), mode)


def prospect_of(deployment: Live[object], given: Proposal) -> Prospect:
    old = deployment.loop.rubric()
    if given.rollback:
        earlier = rubric_changes.earlier_version(deployment, given.version or None)
        return Prospect(old, after_upgrade(earlier).rubric, "rollback", [], ExampleRun(0, []))
    # First, since it reports a mistake in the patch at the line on which it was typed.
    examples = run_own_examples(old, given.patch)
    new = next_version(old, given.patch, given.rules, given.mode, name=given.version, check_examples=False)
    live = patches.live_changes(old, new)
    on_trial = not (live or given.rule) and patches.added_rules(old, new)
    return Prospect(old, new, "shadow" if on_trial else "promote", live, examples)


def approve(deployment: Live[object], step: Step, given: Proposal, prospect: Prospect, by: str) -> Adoption:
    if given.tested and given.tested != prospect.tested:
        raise StaleForm(f"{why_stale(deployment, given, prospect)}; backtest it again")
    old = prospect.old
    if step == "rollback":
        return rubric_changes.roll_back(deployment, given.version or None, by, given.note, old)
    new = next_version(
        old, given.patch, given.rules, given.mode, name=given.version, in_shadow=step == "shadow"
    )
    return rubric_changes.put_in_force(deployment, old, new, by, given.note, accept_loss=given.accept_loss)


def why_stale(deployment: Live[object], given: Proposal, prospect: Prospect) -> str:
    if not given.tested or given.tested.startswith(prospect.old.digest):
        return "this is not the change that was last tested"
    latest = rubric_changes.adoptions(deployment)[-1]
    return f"since this was tested, {latest.by} has put version {latest.version} in force"
