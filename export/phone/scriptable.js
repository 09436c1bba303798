// Variables used by Scriptable.
// These must be at the very top of the file. Do not edit.
// icon-color: deep-blue; icon-glyph: inbox;

// Your brief from cos, as a notification and a widget. This file holds your tokens: don't share it.
const SETTINGS = __SETTINGS__

const HOUR = 3600 * 1000
const DAY = 24 * HOUR

// What the phone remembers between runs. Not in iCloud: another device has its own alarm to keep.
const disk = FileManager.local()
const statePath = disk.joinPath(disk.libraryDirectory(), "cos-brief.json")

function recall() {
  const blank = {
    latest: null,
    newest: 0,
    text: "",
    reasons: [],
    heard: [],
    fault: "",
    receipted: "",
    alarm: null,
  }
  try {
    return { ...blank, ...JSON.parse(disk.readString(statePath)) }
  } catch {
    return blank
  }
}

// Never throws: a server that can't be reached has status 0.
async function call(url, token, post) {
  const request = new Request(url)
  const headers = { Authorization: `Bearer ${token}` }
  request.headers = post ? { ...headers, "Idempotency-Key": post.key } : headers
  request.timeoutInterval = 8
  request.onRedirect = () => null
  if (post) {
    request.method = "POST"
    request.body = JSON.stringify(post.body)
  }
  try {
    const data = await request.load()
    return { status: request.response.statusCode, type: request.response.mimeType, data }
  } catch {
    return { status: 0 }
  }
}

const get = (path) => call(`${SETTINGS.address}/${path}`, SETTINGS.token)

function wellFormed(publication) {
  const { publication_id: id, brief, counts } = publication
  const isInstant = (text) => typeof text === "string" && !isNaN(Date.parse(text))
  return (
    publication.schema === "publication/v1" &&
    /^briefs\/\d{4}\/\d\d\/\d\d\/\w[\w.:+-]*\.txt$/.test(brief.path) &&
    brief.path.endsWith(`/${id}.txt`) &&
    [publication.sequence, counts.act, counts.review, counts.warnings].every(Number.isInteger) &&
    [publication.published_at, publication.stale_after].every(isInstant) &&
    (publication.covered_through === null || isInstant(publication.covered_through)) &&
    typeof publication.headline === "string" &&
    publication.items.every((item) => typeof item.id === "string") &&
    publication.warnings.every((warning) => typeof warning.code === "string")
  )
}

// The publication and its text once every check has passed, or else the fault.
async function fetchLatest(now) {
  const reply = await get("latest.json")
  if (reply.status === 401) return { fault: "refused" }
  if (reply.status === 404) return { fault: "" }
  // A hotel's login page answers too, but not in JSON.
  if (reply.status !== 200 || reply.type !== "application/json") return { fault: "unreachable" }
  let publication
  try {
    publication = JSON.parse(reply.data.toRawString())
    if (!wellFormed(publication)) return { fault: "corrupt" }
  } catch {
    return { fault: "corrupt" }
  }
  // Its stale_after would put the alarm off for as long as the clock is wrong.
  if (Date.parse(publication.published_at) > now + HOUR) return { fault: "future" }
  const brief = await get(publication.brief.path)
  if (brief.status !== 200) return { fault: brief.status === 404 ? "corrupt" : "unreachable" }
  if (sha256(brief.data.getBytes()) !== publication.brief.sha256) return { fault: "corrupt" }
  return { fault: "", publication, text: brief.data.toRawString() }
}

// A server restored from a backup counts from lower down, but its briefs are later. A replay is neither.
function isNewer(publication, { latest, newest }) {
  return !latest || publication.sequence > latest.sequence || Date.parse(publication.published_at) > newest
}

const two = (number) => String(number).padStart(2, "0")
const clockTime = (date) => `${two(date.getHours())}:${two(date.getMinutes())}`
const isoDay = (date) => `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`

function isQuiet(instant) {
  const { quietFrom: from, quietUntil: until } = SETTINGS
  const time = clockTime(new Date(instant))
  return from <= until ? from <= time && time < until : from <= time || time < until
}

// Each reason sounds once. A warning goes by its code, since its text may hold an age that grows.
function reasonsToSound(publication, now) {
  const date = new Date(now)
  const today = isoDay(date)
  date.setDate(date.getDate() + 1)
  const reasons = SETTINGS.sound === "always" ? [`brief ${publication.publication_id}`] : []
  for (const item of publication.items) {
    const days = item.due ? [item.due] : item.due_candidates || []
    reasons.push(`item ${item.id}`)
    if (item.visibility === "act") reasons.push(`act ${item.id}`)
    if (days.includes(today) || days.includes(isoDay(date))) reasons.push(`due ${item.id} ${today}`)
  }
  const seen = new Map()
  for (const { code } of publication.warnings) {
    seen.set(code, (seen.get(code) || 0) + 1)
    reasons.push(`warning ${code} ${seen.get(code)}`)
  }
  return SETTINGS.sound === "never" ? [] : reasons
}

function summary({ act, review, warnings }) {
  const parts = [
    act && `${act} to act on`,
    review && `${review} to review`,
    warnings && `${warnings} warning${warnings === 1 ? "" : "s"}`,
  ]
  return parts.filter(Boolean).join(", ") || "Nothing needs you"
}

function notify(identifier, title, body, sound, at) {
  const notification = new Notification()
  notification.identifier = identifier
  notification.threadIdentifier = "cos"
  notification.title = title
  notification.body = body
  notification.openURL = URLScheme.forRunningScript()
  if (sound) notification.sound = "default"
  if (at) notification.setTriggerDate(new Date(at))
  return notification.schedule()
}

// News that came in quiet hours stays unheard, and so sounds at the first check after them.
async function announce(state, isNew, now) {
  const sound = !isQuiet(now) && state.reasons.some((reason) => !state.heard.includes(reason))
  if (isNew || sound) await notify("cos-brief", summary(state.latest.counts), state.latest.headline, sound)
  if (sound) state.heard = state.reasons
}

async function postReceipt(state) {
  const id = state.latest && state.latest.publication_id
  if (!SETTINGS.dropAddress || !id || state.receipted === id) return
  const post = { key: `scriptable ${id}`, body: { publication_id: id, client: "scriptable" } }
  const reply = await call(`${SETTINGS.dropAddress}/receipts`, SETTINGS.dropToken, post)
  if (reply.status === 202) state.receipted = id
}
