"""The operator's times of day, as Dagster wants them."""


def cron(time: str, weekdays: str = "*") -> str:
    hour, minute = map(int, time.split(":"))
    return f"{minute} {hour} * * {weekdays}"
