import TestSupport
import Testing
import VaultCore
import VaultCrypto
import VaultEnvironment
import VaultSystem
import VaultText

private func matcher(_ secrets: [String], for purpose: PatternList.Purpose) -> Matcher {
    var list = PatternList(for: purpose)
    for (number, secret) in secrets.enumerated() { list.add(Bytes(secret.utf8), as: number) }
    return Matcher(list)
}

private func chunks(of text: String, size: Int) -> [Bytes] {
    let bytes = Bytes(text.utf8)
    return stride(from: 0, to: bytes.count, by: size).map { Bytes(bytes[$0...].prefix(size)) }
}

private func masked(_ text: String, _ secrets: [String], chunkSize: Int = 4096, ends: Bool = true) -> String {
    var (masker, output) = (Masker(matcher(secrets, for: .masking)), Bytes())
    for chunk in chunks(of: text, size: chunkSize) + [[]] {
        chunk.withUnsafeBytes { masker.mask($0, isFinal: ends && chunk.isEmpty, into: &output) }
    }
    return String(decoding: output, as: UTF8.self)
}

/// Each finding as `line:secret`.
private func leaks(_ text: String, _ secrets: [String], chunkSize: Int = 4096) -> [String] {
    var finder = LeakFinder(matcher(secrets, for: .scanning))
    var found: [LeakFinder.Leak] = []
    for chunk in chunks(of: text, size: chunkSize) {
        chunk.withUnsafeBytes { finder.read($0) }
        found += finder.takeLeaks()
    }
    return (found + finder.finish()).map { "\($0.line):\($0.secret)" }
}

private func wrapped(_ text: String, at width: Int, with end: String = "\n") -> String {
    chunks(of: text, size: width).map { String(decoding: $0, as: UTF8.self) }.joined(separator: end)
}

private func randomText(_ count: Int, seed: Int) -> String {
    var random = SeededGenerator(seed: seed)
    return Hex.encode(random.bytes(count / 2))
}

@Suite struct MaskerTests {
    @Test(arguments: [1, 2, 7, 4096]) func masksAcrossChunks(size: Int) {
        let output = masked("a hunter2-x b hunter2-xhunter2-x hunter2", ["hunter2-x"], chunkSize: size)
        #expect(output == "a *** b ****** hunter2")
    }

    @Test func holdsBackOnlyAPossibleStart() {
        #expect(masked("Password: ", ["hunter2-x"], ends: false) == "Password: ")
        #expect(masked("say hunt", ["hunter2-x"], ends: false) == "say ")
        #expect(masked("say hunter2-x", ["hunter2-x"], ends: false) == "say ***")
        let long = "x" + String(repeating: " ", count: 600) + "y"
        #expect(masked("Name: ", [long], ends: false) == "Name: ")
    }

    @Test func leavesShortValuesAlone() {
        #expect(masked("true 3000 secret", ["true", "3000", "secret", "", "       "]) == "true 3000 ***")
    }

    @Test func masksEncodedForms() {
        let secret = "p@ss w/rd?>>>\"(ü)"
        let bytes = Bytes(secret.utf8)
        let forms = [
            Base64.encode(bytes), PercentEncoding.encode(bytes), PercentEncoding.encode(bytes, keepingSlashes: true),
            "p%40ss+w%2Frd%3F%3E%3E%3E%22%28%C3%BC%29", "p%40ss%20w%2Frd%3F%3E%3E%3E%22(%C3%BC)",
            "p@ss w/rd?>>>\\\"(ü)",
        ]
        for form in forms { #expect(masked("<\(form)>", [secret], chunkSize: 3) == "<***>") }
        for lead in ["", "u", "u:"] {
            for variant in [Base64.Variant.standard, .url] {
                let output = masked(Base64.encode(Bytes(lead.utf8) + bytes + [10], variant), [secret])
                #expect(output.count <= 12)
            }
        }
    }

    @Test(arguments: [1, 100, 4096]) func masksLongValuesAsOne(size: Int) {
        let secret = randomText(3000, seed: 1)
        let encoded = Base64.encode(Bytes(secret.utf8))
        #expect(masked("<\(secret)> <\(encoded)>", [secret], chunkSize: size) == "<***> <***>")
        let lines = masked(wrapped(encoded, at: 76), [secret], chunkSize: size)
        #expect(Set(lines) == ["*", "\n"])
    }

    @Test func masksEachLineOfAValue() {
        let secret = "first-line\nab\nsecond-line\n"
        #expect(masked(secret, [secret]) == "***\n")
        #expect(masked("  second-line\r\n", [secret]) == "  ***\r\n")
    }

    /// A small alphabet makes secrets overlap, nest and repeat, and has no part in their base64.
    @Test(arguments: 0..<60) func agreesWithANaiveSearch(seed: Int) {
        var random = SeededGenerator(seed: seed)
        func word(_ count: Int) -> String { String((0..<count).map { _ in random.pick([".", "~"] as [Character]) }) }
        let secrets = (0..<5).map { word(6 + seed % 6 + $0 * $0) }
        let text = secrets.map { word(30) + $0 + word(3) + $0.dropLast() }.joined()
        let bytes = Bytes(text.utf8)
        var (expected, done) = ("", 0)
        for position in bytes.indices {
            let length = secrets.filter { bytes[position...].starts(with: $0.utf8) }.map(\.count).max() ?? 0
            if position >= done { expected += length > 0 ? "***" : String(UnicodeScalar(bytes[position])) }
            done = max(done, position + length)
        }
        #expect(masked(text, secrets, chunkSize: random.number(1..<70)) == expected)
    }
}

@Suite struct LeakFinderTests {
    @Test(arguments: [1, 5, 4096]) func namesLinesAndEverySecretOnThem(size: Int) {
        let secrets = ["token-abcdef", "token-abcdef-longer", "token-abcdef", "short"]
        let header = Base64.encode(Bytes("user:token-abcdef".utf8))
        let text = "short\n\n\n\n\n\n\n\n\nx=token-abcdef-longer token-abcdef\n\u{0b}\u{10a}\nBasic \(header)"
        #expect(leaks(text, secrets, chunkSize: size) == ["10:0", "10:1", "10:2", "12:0", "12:2"])
    }

    @Test func findsAKeyHoweverItIsLaidOutButNotItsHeader() {
        func key(_ seed: Int, end: String) -> String {
            let body = wrapped(randomText(640, seed: seed), at: 64, with: end)
            return "-----BEGIN KEY-----\(end)\(body)\(end)-----END KEY-----"
        }
        let secret = key(1, end: "\n") + "\n"
        for end in ["\n", "\r\n    ", "\\n"] { #expect(leaks("a\n" + key(1, end: end), [secret]) == ["2:0"]) }
        #expect(leaks(key(2, end: "\n"), [secret]).isEmpty)
        #expect(leaks("[default]\n", ["[default]\npw=abc"]).isEmpty)
        #expect(leaks("[default]\npw=abc", ["[default]\npw=abc"]) == ["1:0"])
    }

    @Test func findsALargeValueOnlyWhole() {
        let secret = randomText(70_000, seed: 3)
        #expect(leaks("\n" + secret, [secret]) == ["2:0"])
        #expect(leaks(wrapped(Base64.encode(Bytes(secret.utf8)), at: 76), [secret]) == ["1:0"])
        #expect(leaks(String(secret.dropLast()), [secret]).isEmpty)
    }

    @Test func handsOverALineOnceItHasEnded() {
        var finder = LeakFinder(matcher(["token-abcdef"], for: .scanning))
        Bytes("token-abcdef\ntoken-abcdef ".utf8).withUnsafeBytes { finder.read($0) }
        #expect(finder.takeLeaks().map(\.line) == [1])
        #expect(finder.takeLeaks().isEmpty)
        Bytes("token-abcdef".utf8).withUnsafeBytes { finder.read($0) }
        #expect(finder.finish().map(\.line) == [2])
    }

    @Test(arguments: [1, 4096]) func keepsTheOrderAroundASecretOfSeveralLines(size: Int) {
        let secrets = ["first-line\nsecond-line", "token-abcdef"]
        #expect(leaks("first-line\ntoken-abcdef\n\nsecond-line\n", secrets, chunkSize: size) == ["1:0", "2:1"])
    }

    @Test func aStrayFirstLineHoldsFindingsBackOnlyForAWhile() {
        var finder = LeakFinder(matcher(["first-line\nsecond-line", "token-abcdef"], for: .scanning))
        Bytes(("first-line\n" + String(repeating: "token-abcdef\n", count: 1500)).utf8).withUnsafeBytes {
            finder.read($0)
        }
        #expect(finder.takeLeaks().map(\.line) == Array(2...1501))
        Bytes("second-line".utf8).withUnsafeBytes { finder.read($0) }
        #expect(finder.finish().map(\.line) == [1])
    }

    @Test func findsNothingWithoutSecrets() {
        #expect(leaks(randomText(100, seed: 4), []).isEmpty)
    }
}
