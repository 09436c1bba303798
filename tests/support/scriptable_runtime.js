// Runs a Scriptable script with the parts of its API that we use. Requests are real.
// Reads {script, now, mode, files} from standard input, and prints what the script did.
const vm = require("node:vm")
const http = require("node:http")
const { script, now, mode, files } = JSON.parse(require("node:fs").readFileSync(0, "utf8"))
const did = { files, calls: [], widget: null, shown: null, opened: [], completed: false }

class Request {
  constructor(url) {
    Object.seal(
      Object.assign(
        this,
        { url, method: "GET", headers: {}, body: undefined },
        { timeoutInterval: 60, onRedirect: null, response: null },
      ),
    )
  }
  load() {
    return new Promise((resolve, reject) => {
      const sent = http.request(
        this.url,
        { method: this.method, headers: this.headers, agent: false },
        async (reply) => {
          const bytes = Buffer.concat(await reply.toArray())
          this.response = {
            statusCode: reply.statusCode,
            mimeType: (reply.headers["content-type"] || "").split(";")[0],
          }
          resolve({ getBytes: () => [...bytes], toRawString: () => bytes.toString() })
        },
      )
      sent.on("error", reject).end(this.body)
    })
  }
}

class Notification {
  constructor() {
    Object.seal(
      Object.assign(this, {
        identifier: "",
        threadIdentifier: "",
        title: "",
        body: "",
        openURL: "",
        sound: null,
        at: null,
      }),
    )
  }
  setTriggerDate(date) {
    this.at = date.getTime()
  }
  async schedule() {
    did.calls.push(["schedule", { ...this }])
  }
  static async removePending(ids) {
    did.calls.push(["removePending", ids])
  }
  static async removeDelivered(ids) {
    did.calls.push(["removeDelivered", ids])
  }
}

class ListWidget {
  lines = []
  addText(text) {
    if (typeof text !== "string") throw new TypeError("addText takes a string")
    this.lines.push(text)
    return {}
  }
  addSpacer() {}
}

class WebView {
  async loadHTML(html) {
    did.shown = html
  }
  // The reader taps every link.
  async present() {
    for (const [, url] of did.shown.matchAll(/<a href="([^"]*)"/g)) this.shouldAllowRequest({ url })
  }
}

const local = {
  libraryDirectory: () => "/library",
  joinPath: (folder, name) => `${folder}/${name}`,
  readString: (path) => files[path] ?? null,
  writeString: (path, text) => void (files[path] = text),
}

const context = vm.createContext({
  Request,
  Notification,
  ListWidget,
  WebView,
  FileManager: { local: () => local },
  URLScheme: { forRunningScript: () => "scriptable:///run/Brief" },
  QuickLook: { present: async (text) => void (did.shown = text) },
  Safari: { open: (url) => did.opened.push(url) },
  Color: Object.assign(class {}, { dynamic: () => ({}), gray: () => ({}) }),
  Font: { headline: () => ({}), footnote: () => ({}), caption2: () => ({}) },
  Script: { setWidget: (widget) => (did.widget = widget.lines), complete: () => (did.completed = true) },
  config: {
    runsInWidget: mode === "widget",
    runsInApp: mode === "app",
    widgetFamily: mode === "widget" ? "medium" : null,
  },
})
vm.runInContext(`Date.now = () => ${now}`, context)
vm.runInContext(`(async () => {${script}\n})()`, context).then(() => console.log(JSON.stringify(did)))
