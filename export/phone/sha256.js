// Scriptable has no hash function. This is SHA-256 as FIPS 180-4 defines it, from bytes to hex.
function sha256(bytes) {
  const primes = []
  for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n)
  const fraction = (root) => ((root % 1) * 2 ** 32) >>> 0
  const constants = primes.map((prime) => fraction(Math.cbrt(prime)))
  const turn = (word, bits) => (word >>> bits) | (word << (32 - bits))

  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64)
  padded.set(bytes)
  padded[bytes.length] = 0x80
  const view = new DataView(padded.buffer)
  view.setUint32(padded.length - 8, Math.floor(bytes.length / 2 ** 29))
  view.setUint32(padded.length - 4, (bytes.length * 8) >>> 0)

  let hash = primes.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)))
  const words = new Int32Array(64)
  for (let block = 0; block < padded.length; block += 64) {
    let [a, b, c, d, e, f, g, h] = hash
    for (let t = 0; t < 64; t++) {
      if (t < 16) {
        words[t] = view.getInt32(block + 4 * t)
      } else {
        const [x, y] = [words[t - 15], words[t - 2]]
        const mixed = (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10))
        words[t] = words[t - 16] + words[t - 7] + mixed
      }
      const first =
        h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + constants[t] + words[t]
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))
      ;[a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g]
    }
    hash = [a, b, c, d, e, f, g, h].map((word, index) => (word + hash[index]) >>> 0)
  }
  return hash.map((word) => word.toString(16).padStart(8, "0")).join("")
}
