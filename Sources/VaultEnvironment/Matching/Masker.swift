import VaultText

/// Replaces secrets in one stream with `***`, wherever its chunks happen to end.
package struct Masker {
    private let matcher: Matcher
    /// What may be the start of a secret.
    private var held = Bytes()
    /// How much of `held` an earlier `***` already stands for.
    private var covered = 0

    package init(_ matcher: Matcher) { self.matcher = matcher }

    /// Appends all that is safe to show so far. Secrets that overlap become one mask.
    package mutating func mask(_ chunk: UnsafeRawBufferPointer, isFinal: Bool, into output: inout Bytes) {
        held += chunk
        var done = covered
        let decided = held.withUnsafeBytes { [matcher] text in
            let decided = matcher.search(text, isFinal: isFinal) { position, pattern in
                if position >= done {
                    output += UnsafeRawBufferPointer(rebasing: text[done..<position])
                    output += "***".utf8
                }
                done = max(done, position + Int(matcher.patterns[pattern].length))
            }
            if done < decided { output += UnsafeRawBufferPointer(rebasing: text[done..<decided]) }
            return decided
        }
        held.removeFirst(decided)
        covered = max(0, done - decided)
    }
}
