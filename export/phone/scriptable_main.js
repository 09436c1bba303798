function widget({ latest }, alarm, now) {
  const red = Color.dynamic(new Color("#b3261e"), new Color("#ff9a8f"))
  const list = new ListWidget()
  list.spacing = 3
  list.url = URLScheme.forRunningScript()
  list.refreshAfterDate = new Date(now + HOUR / 4)
  const line = (text, font, lines, color) => {
    const added = list.addText(text)
    added.font = font
    added.lineLimit = lines
    if (color) added.textColor = color
  }
  if (alarm) {
    line(ALARM_TITLE, Font.headline(), 2, red)
    line(alarm, Font.footnote(), 5)
    return list
  }
  line(summary(latest.counts), Font.headline(), 2, latest.counts.act || latest.counts.warnings ? red : null)
  line(latest.headline, Font.footnote(), 3)
  const more = { medium: 2, large: 10 }[config.widgetFamily] || 0
  const others = latest.items.filter((item) => !latest.headline.includes(item.title))
  for (const item of others.slice(0, more)) line(String(item.title), Font.footnote(), 1)
  list.addSpacer()
  // iOS shows a widget's last drawing for as long as it likes, so it says how old it is.
  line(when(latest.published_at), Font.caption2(), 1, Color.gray())
  return list
}

async function openBrief(state, alarm) {
  const page = await get("")
  if (page.status !== 200) return QuickLook.present([alarm, state.text].filter(Boolean).join("\n\n"), true)
  const view = new WebView()
  view.shouldAllowRequest = ({ url }) => {
    if (url.startsWith("mailto:")) Safari.open(url)
    return !/^(mailto|https?):/.test(url)
  }
  await view.loadHTML(page.data.toRawString())
  return view.present(true)
}

async function main() {
  const now = Date.now()
  const { fault, publication, text } = await fetchLatest(now)
  const state = recall()
  // Being out of reach doesn't mend a damaged brief.
  if (fault !== "unreachable" || !["corrupt", "future"].includes(state.fault)) state.fault = fault
  const isNew = Boolean(publication) && isNewer(publication, state)
  if (isNew) {
    Object.assign(state, { latest: publication, text, reasons: reasonsToSound(publication, now) })
    state.newest = Math.max(state.newest, Date.parse(publication.published_at))
    state.heard = state.heard.filter((reason) => state.reasons.includes(reason))
  }
  const alarm = await keepAlarm(state, now)
  await announce(state, isNew, now)
  disk.writeString(statePath, JSON.stringify(state))
  await postReceipt(state)
  disk.writeString(statePath, JSON.stringify(state))
  if (config.runsInWidget) Script.setWidget(widget(state, alarm, now))
  else if (config.runsInApp) await openBrief(state, alarm)
}

await main()
Script.complete()
