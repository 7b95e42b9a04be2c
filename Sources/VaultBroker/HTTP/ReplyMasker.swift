import VaultEnvironment
import VaultText

/// Searches a reply twice: as a reader of JSON sees it, and as it stands, since a secret may hold a backslash.
struct ReplyMasker {
    private var unescaped: Masker
    private var plain: Masker

    init(_ matcher: Matcher) { (unescaped, plain) = (Masker(matcher, readsJSONEscapes: true), Masker(matcher)) }

    mutating func mask(_ chunk: UnsafeRawBufferPointer, isFinal: Bool, into output: inout Bytes) {
        var between = Bytes()
        unescaped.mask(chunk, isFinal: isFinal, into: &between)
        between.withUnsafeBytes { plain.mask($0, isFinal: isFinal, into: &output) }
    }
}
