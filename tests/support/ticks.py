"""Evaluating the real schedules and sensors at an instant of the test's choosing."""

import dagster as dg

from cos_assets.cadence import Cadence
from cos_assets.definitions import build_definitions
from cos_assets.domains import DOMAINS
from resources.config import load_config


class Ticks:
    def __init__(self, home, instance=None):
        self.now, self.instance = None, instance or dg.DagsterInstance.ephemeral()
        cadence = Cadence(home, load_config(home).settings, list(DOMAINS.values()), lambda: self.now)
        self.schedules = {schedule.name: schedule for schedule in cadence.schedules()}
        self.sensors = {sensor.name: sensor for sensor in cadence.sensors()}
        self.repository = build_definitions(home).get_repository_def()

    def schedule(self, name, tick, now=None):
        self.now = now or tick
        context = dg.build_schedule_context(self.instance, tick, repository_def=self.repository)
        return self.schedules[name].evaluate_tick(context).run_requests

    def sensor(self, name, now):
        self.now = now
        context = dg.build_sensor_context(self.instance, repository_def=self.repository)
        return self.sensors[name].evaluate_tick(context).run_requests
