import VaultText

/// Replaces secrets in one stream with `***`, wherever its chunks happen to end.
package struct Masker {
    private let matcher: Matcher
    private let readsJSONEscapes: Bool
    /// What may be the start of a secret.
    private var held = Bytes()
    /// How much of `held` an earlier `***` already stands for.
    private var covered = 0

    package init(_ matcher: Matcher, readsJSONEscapes: Bool = false) {
        self.matcher = matcher
        self.readsJSONEscapes = readsJSONEscapes
    }

    /// Appends all that is safe to show so far. Secrets that overlap become one mask.
    package mutating func mask(_ chunk: UnsafeRawBufferPointer, isFinal: Bool, into output: inout Bytes) {
        held += chunk
        var done = covered
        let unescaped = readsJSONEscapes ? UnescapedText(held, isFinal: isFinal) : nil
        let decided = held.withUnsafeBytes { [matcher] text in
            func search(_ view: UnsafeRawBufferPointer) -> Int {
                matcher.search(view, isFinal: isFinal) { position, pattern in
                    let start = unescaped?.original(position) ?? position
                    if start >= done {
                        output += UnsafeRawBufferPointer(rebasing: text[done..<start])
                        output += "***".utf8
                    }
                    let end = position + Int(matcher.patterns[pattern].length)
                    done = max(done, unescaped?.original(end) ?? end)
                }
            }
            let decided =
                if let unescaped { unescaped.original(unescaped.bytes.withUnsafeBytes(search)) } else { search(text) }
            if done < decided { output += UnsafeRawBufferPointer(rebasing: text[done..<decided]) }
            return decided
        }
        held.removeFirst(decided)
        covered = max(0, done - decided)
    }
}
