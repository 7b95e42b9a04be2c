import VaultCore
import VaultEnvironment
import VaultMigration
import VaultSystem
import VaultText

extension FuzzTarget {
    /// A template or selector, and after a 0xff the value that goes into it, into each env format and into the masker.
    static let templates = FuzzTarget(name: "templates", seeds: templateSeeds) { input in
        let text = Bytes(input.prefix { $0 != 0xff })
        let value = Bytes(input.dropFirst(text.count + 1))
        try attempt { try VariableSelector(text.lossyText) }
        try render(value, stem: text.prefix(16))
        try mask(value, in: text + value + text)
        guard let template = try attempt({ try Template(text) }) else { return false }
        // Each filter may triple a value, up to a bound that is too large to reach here quickly.
        guard text.count(where: { $0 == UInt8(ascii: "|") }) <= 6,
            let filled = try attempt({ try template.filled(with: template.placeholders.map { _ in value }) })
        else { return false }
        try require(!template.placeholders.isEmpty || filled == text, "text outside placeholders stays")
        return true
    }

    private static func render(_ value: Bytes, stem: ArraySlice<UInt8>) throws {
        let entry = NamedContent(try EntryName("a"), Content(value: value))
        let variable = try Variable(entry.content.fields[0], of: entry, stem: "a" + Bytes(stem).lossyText)
        try require(VariableName.isValid(variable.name), "a derived name is valid")
        for format in EnvironmentFormat.allCases {
            guard let output = try attempt({ try format.render([variable]) }), format == .dotenv else { continue }
            try require(try DotEnv(output).variables.map(\.value) == [value], "our own .env reads back")
        }
    }

    private static func mask(_ secret: Bytes, in text: Bytes) throws {
        var patterns = PatternList(for: .masking)
        patterns.add(secret)
        let matcher = Matcher(patterns)
        let outputs = [text.count, text.count / 2, text.count / 3].map { cut in
            var (masker, output) = (Masker(matcher), Bytes())
            text[..<cut].withUnsafeBytes { masker.mask($0, isFinal: false, into: &output) }
            text[cut...].withUnsafeBytes { masker.mask($0, isFinal: true, into: &output) }
            return output
        }
        try require(outputs.allSatisfy { $0 == outputs[0] }, "masking does not depend on where a write ends")
        var finder = LeakFinder(matcher)
        text.withUnsafeBytes { finder.read($0) }
        _ = finder.finish()
    }

    private static func templateSeeds() -> [Bytes] {
        [
            ("a: {{ vault://db/password | json }}\nb: {{vault://r2/media:endpoint|url|base64}} {{ other }}", "it's $é"),
            ("TOKEN=vault://ci/token", "-----BEGIN KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END KEY-----\n"),
            ("run {{\tvault://a | sh }} aHVudGVyMg== hunter%32", "hunter2"), ("prod/", "\"a\\b\" #c\r\n"),
        ].map { Bytes(text: $0) + [0xff] + Bytes(text: $1) }
    }
}
