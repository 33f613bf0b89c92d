"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    """Create them."""
    op.create_table(
        "boards",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("epoch", sa.Integer(), nullable=False),
        sa.Column("paused", sa.Text()),
        sa.PrimaryKeyConstraint("name", name="pk_boards"),
    )
    op.create_table(
        "event",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("salt", sa.Text(), nullable=False),
        sa.Column("rules", sa.Text(), nullable=False),
        sa.Column("rules_file", sa.Text()),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("frozen_at", sa.DateTime(timezone=True)),
        sa.Column("revealed_at", sa.DateTime(timezone=True)),
        sa.Column("trouble", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_event"),
    )
    op.create_table(
        "held_uploads",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("member_id", sa.Text(), nullable=False),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("upload", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_held_uploads"),
    )
    op.create_table(
        "news",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text()),
        sa.Column("item", sa.Text(), nullable=False),
        sa.Column("batch", sa.Text()),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_news"),
    )
    op.create_index("ix_news_topic", "news", ["topic"])
    op.create_table(
        "originals",
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("sha256", name="pk_originals"),
    )
    op.create_table(
        "teams",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("key", sa.Text()),
        sa.Column("merged_into", sa.Integer()),
        sa.Column("banned", sa.Text()),
        sa.Column("namesake", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_teams"),
        sa.UniqueConstraint("key", name="uq_teams_key"),
    )
    op.create_table(
        "versions",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("snapshot", sa.Text()),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("repo", sa.Text()),
        sa.Column("sent_at", sa.DateTime(timezone=True)),
        sa.Column("manifest", sa.Text(), nullable=False),
        sa.Column("leaderboards", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_versions"),
        sa.UniqueConstraint("snapshot", name="uq_versions_snapshot"),
    )
    op.create_table(
        "cohorts",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("board", sa.Text(), nullable=False),
        sa.Column("epoch", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("labels", sa.Text(), nullable=False),
        sa.Column("unit", sa.Text()),
        sa.Column("pool", sa.Text()),
        sa.ForeignKeyConstraint(["board"], ["boards.name"], name="fk_cohorts_board"),
        sa.PrimaryKeyConstraint("id", name="pk_cohorts"),
    )
    op.create_index("ix_cohorts_board_epoch_key", "cohorts", ["board", "epoch", "key"], unique=True)
    op.create_table(
        "debts",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("spent_by", sa.Integer(), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["spent_by"], ["teams.id"], name="fk_debts_spent_by"),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name="fk_debts_team_id"),
        sa.PrimaryKeyConstraint("id", name="pk_debts"),
    )
    op.create_index("ix_debts_team_id", "debts", ["team_id"])
    op.create_table(
        "invitations",
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name="fk_invitations_team_id"),
        sa.PrimaryKeyConstraint("team_id", "member_id", name="pk_invitations"),
    )
    op.create_table(
        "members",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("muted", sa.Boolean(), nullable=False),
        sa.Column("answers", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name="fk_members_team_id"),
        sa.PrimaryKeyConstraint("id", name="pk_members"),
    )
    op.create_index("ix_members_team_id", "members", ["team_id"])
    op.create_table(
        "submissions",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("board", sa.Text(), nullable=False),
        sa.Column("epoch", sa.Integer(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Text()),
        sa.Column("submitted_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("late", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("metered", sa.Boolean(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("identity", sa.Text(), nullable=False),
        sa.Column("request", sa.Text()),
        sa.Column("filename", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.Column("stamps", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("run_url", sa.Text()),
        sa.Column("commit", sa.Text()),
        sa.Column("code_sha256", sa.Text()),
        sa.Column("rerun_of", sa.Integer()),
        sa.Column("ranked", sa.Integer(), nullable=False),
        sa.Column("unranked", sa.Integer(), nullable=False),
        sa.Column("stamp", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["board"], ["boards.name"], name="fk_submissions_board"),
        sa.ForeignKeyConstraint(["sha256"], ["originals.sha256"], name="fk_submissions_sha256"),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name="fk_submissions_team_id"),
        sa.PrimaryKeyConstraint("id", name="pk_submissions"),
        sa.UniqueConstraint("request", name="uq_submissions_request"),
    )
    op.create_index("ix_submissions_board", "submissions", ["board"])
    op.create_index("ix_submissions_identity", "submissions", ["identity"])
    op.create_index("ix_submissions_team_id_board_id", "submissions", ["team_id", "board", "id"])
    op.create_index("ix_submissions_team_id_received_at", "submissions", ["team_id", "received_at"])
    op.create_table(
        "actions",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("who", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("why", sa.Text(), nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.Column("submission_id", sa.Integer()),
        sa.ForeignKeyConstraint(["submission_id"], ["submissions.id"], name="fk_actions_submission_id"),
        sa.PrimaryKeyConstraint("id", name="pk_actions"),
    )
    op.create_table(
        "entries",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("cohort_id", sa.Integer(), nullable=False),
        sa.Column("variant_key", sa.Text(), nullable=False),
        sa.Column("variant", sa.Text(), nullable=False),
        sa.Column("score", sa.Double()),
        sa.Column("tradeoff", sa.Double()),
        sa.Column("alerts", sa.Text(), nullable=False),
        sa.Column("measurements", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["cohort_id"], ["cohorts.id"], name="fk_entries_cohort_id"),
        sa.ForeignKeyConstraint(["submission_id"], ["submissions.id"], name="fk_entries_submission_id"),
        sa.PrimaryKeyConstraint("submission_id", "position", name="pk_entries"),
    )
    op.create_index("ix_entries_cohort_id", "entries", ["cohort_id"])
    op.create_table(
        "fingerprints",
        sa.Column("fingerprint", sa.BigInteger(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["submission_id"], ["submissions.id"], name="fk_fingerprints_submission_id"),
        sa.PrimaryKeyConstraint("fingerprint", "submission_id", name="pk_fingerprints"),
    )
    op.create_table(
        "judged_rows",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["submission_id"], ["submissions.id"], name="fk_judged_rows_submission_id"),
        sa.PrimaryKeyConstraint("submission_id", name="pk_judged_rows"),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("request", sa.Text()),
        sa.Column("board", sa.Text(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Text()),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("target", sa.Text()),
        sa.Column("practice", sa.Boolean(), nullable=False),
        sa.Column("metered", sa.Boolean(), nullable=False),
        sa.Column("announce", sa.Boolean(), nullable=False),
        sa.Column("rerun_of", sa.Integer()),
        sa.Column("filename", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("repository", sa.Text()),
        sa.Column("ref", sa.Text()),
        sa.Column("commit", sa.Text()),
        sa.Column("code_sha256", sa.Text()),
        sa.Column("reply_to", sa.Text()),
        sa.Column("told", sa.Text()),
        sa.Column("turn", sa.Integer()),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("trail", sa.Text()),
        sa.Column("started_at", sa.DateTime(timezone=True)),
        sa.Column("ended_at", sa.DateTime(timezone=True)),
        sa.Column("given_back", sa.Boolean(), nullable=False),
        sa.Column("submission_id", sa.Integer()),
        sa.Column("failure", sa.Text()),
        sa.Column("receipt", sa.Text()),
        sa.Column("log", sa.Text()),
        sa.Column("scoring_log", sa.Text()),
        sa.ForeignKeyConstraint(["board"], ["boards.name"], name="fk_runs_board"),
        sa.ForeignKeyConstraint(["code_sha256"], ["originals.sha256"], name="fk_runs_code_sha256"),
        sa.ForeignKeyConstraint(["submission_id"], ["submissions.id"], name="fk_runs_submission_id"),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name="fk_runs_team_id"),
        sa.PrimaryKeyConstraint("id", name="pk_runs"),
        sa.UniqueConstraint("request", name="uq_runs_request"),
    )
    op.create_index("ix_runs_received_at", "runs", ["received_at"])
    op.create_index("ix_runs_state", "runs", ["state"])
    op.create_table(
        "standings",
        sa.Column("cohort_id", sa.Integer(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("variant_key", sa.Text(), nullable=False),
        sa.Column("variant", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("submitted_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("submission", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("rerun", sa.Boolean(), nullable=False),
        sa.Column("tradeoff", sa.Double()),
        sa.Column("noise", sa.Text()),
        sa.ForeignKeyConstraint(["cohort_id"], ["cohorts.id"], name="fk_standings_cohort_id"),
        sa.ForeignKeyConstraint(["submission"], ["submissions.id"], name="fk_standings_submission"),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name="fk_standings_team_id"),
        sa.PrimaryKeyConstraint("cohort_id", "team_id", "variant_key", name="pk_standings"),
    )
    op.create_table(
        "tokens",
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("member_id", sa.Text()),
        sa.Column("runner", sa.Text()),
        sa.Column("roles", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_tokens_member_id"),
        sa.PrimaryKeyConstraint("sha256", name="pk_tokens"),
        sa.UniqueConstraint("member_id", name="uq_tokens_member_id"),
        sa.UniqueConstraint("runner", name="uq_tokens_runner"),
    )
    op.create_table(
        "tracks",
        sa.Column("cohort_id", sa.Integer(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("variant_key", sa.Text(), nullable=False),
        sa.Column("track", sa.Text()),
        sa.ForeignKeyConstraint(["cohort_id"], ["cohorts.id"], name="fk_tracks_cohort_id"),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name="fk_tracks_team_id"),
        sa.PrimaryKeyConstraint("cohort_id", "team_id", "variant_key", name="pk_tracks"),
    )
