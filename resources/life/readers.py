"""The snapshot reader of each slow domain."""

from resources.life.reader import SnapshotReader
from rules.admin import survey as admin
from rules.decisions import survey as decisions
from rules.health import survey as health
from rules.immigration import survey as immigration
from rules.learning import survey as learning
from rules.relationships import survey as relationships


class ImmigrationReader(SnapshotReader):
    interest = immigration.INTEREST


class HealthReader(SnapshotReader):
    interest = health.OWN_FACTS


class RelationshipReader(SnapshotReader):
    interest = relationships.INTEREST


class DecisionReader(SnapshotReader):
    interest = decisions.INTEREST


class LearningReader(SnapshotReader):
    interest = learning.INTEREST


class AdminReader(SnapshotReader):
    interest = admin.INTEREST
