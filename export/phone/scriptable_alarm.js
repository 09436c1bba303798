// iOS may never run this script again, so the alarm is handed to it in advance. It holds 64 at most.
const ALARM_DAYS = 30
const ALARM_IDS = Array.from({ length: ALARM_DAYS + 1 }, (_, index) => `cos-alarm-${index}`)
const ALARM_TITLE = "Personal brief unavailable"
const FIX = "On the server, run: cos doctor"

function when(text) {
  const date = new Date(text)
  return `${date.toDateString().slice(0, 10)}, ${clockTime(date)}`
}

// What is wrong now or, failing that, what will be wrong first if no newer brief comes.
function nextTrouble({ latest, fault }, now) {
  const trouble = (cause, at, text) => ({ cause, at, text })
  if (fault === "corrupt") return trouble(fault, now, `The latest brief is damaged. ${FIX}`)
  if (fault === "future")
    return trouble(fault, now, "The latest brief is dated in the future. Check both clocks.")
  const advice = {
    unreachable: "The server can't be reached. Check this phone's private network, then the server.",
    refused: "The server refuses this phone's token. On the server, run: cos phone setup",
  }[fault]
  if (!latest) return trouble("stale", now, `No brief has reached this phone. ${advice || FIX}`)
  const since = `No new brief has reached this phone since ${when(latest.published_at)}.`
  const stale = trouble(
    "stale",
    Date.parse(latest.stale_after),
    `${since} ${advice || "Tap to check again."}`,
  )
  const read = latest.covered_through
  const unread = read
    ? trouble(
        "unread",
        Date.parse(read) + SETTINGS.unreadHours * HOUR,
        `Your mail has not been read since ${when(read)}. ${FIX}`,
      )
    : trouble("unread", now, `Your mail has never been read in full. ${FIX}`)
  return stale.at <= Math.max(now, unread.at) ? stale : unread
}

function afterQuietHours(instant) {
  if (!isQuiet(instant)) return instant
  const end = new Date(instant)
  end.setHours(...SETTINGS.quietUntil.split(":").map(Number), 0, 0)
  if (end <= instant) end.setDate(end.getDate() + 1)
  return end.getTime()
}

// The rings still ahead: daily from `start`, each kept out of quiet hours.
function rings(start, now) {
  const first = afterQuietHours(start)
  const skipped = Math.max(0, Math.floor((now - first) / DAY))
  const daily = Array.from({ length: ALARM_DAYS }, (_, day) => afterQuietHours(first + (skipped + day) * DAY))
  const all = daily.map((at) => ({ at, sound: true }))
  return (first > start ? [{ at: start, sound: false }, ...all] : all).filter((ring) => ring.at > now)
}

async function keepAlarm(state, now) {
  const trouble = nextTrouble(state, now)
  const begun = state.alarm !== null && state.alarm.start <= now
  let start = trouble.at
  if (trouble.at > now) {
    await Notification.removeDelivered([...ALARM_IDS, "cos-alarm"])
  } else {
    start = begun ? state.alarm.start : now
    if (!begun || state.alarm.cause !== trouble.cause) {
      await notify("cos-alarm", ALARM_TITLE, trouble.text, !begun && !isQuiet(now))
    }
  }
  // Replaced before the rest are removed, so a run that iOS cuts short leaves the alarm set.
  const ahead = rings(start, now)
  await Promise.all(
    ahead.map((ring, index) => notify(ALARM_IDS[index], ALARM_TITLE, trouble.text, ring.sound, ring.at)),
  )
  await Notification.removePending(ALARM_IDS.slice(ahead.length))
  state.alarm = { start, cause: trouble.cause }
  return trouble.at <= now ? trouble.text : ""
}
