import Testing
import VaultProject
import VaultText

@Suite struct YAMLReaderTests {
    private static let limits = YAMLLimits(mebibytes: 1, depth: 8, aliases: 100)

    @Test func aHugeListStopsAtTheLimit() {
        let list = Bytes(String(repeating: "- a\n", count: 500_001).utf8)
        let error = #expect(throws: YAMLError.self) {
            try YAMLReader.documents(in: list, within: YAMLLimits(mebibytes: 32, depth: 8, aliases: 0))
        }
        #expect(error?.line == 500_000 && error?.cause.contains("500,000 keys and values") == true)
    }

    private func read(_ text: String) throws(YAMLError) -> [YAMLNode] {
        try YAMLReader.documents(in: Bytes(text.utf8), within: Self.limits)
    }

    private func refusal(_ text: String) -> String? {
        do { _ = try read(text) } catch { return error.description }
        return nil
    }

    @Test func scalarsAreTheTextThatTheySpell() throws {
        let items = try #require(try read("[no, 007, 1.10, ~, '~', \"a\\0b\", !!binary aGk=]").first?.items)
        #expect(items.map(\.text) == ["no", "007", "1.10", "~", "~", "a\0b", "aGk="])
        #expect(items.map(\.isNull) == [false, false, false, true, false, false, false])
        #expect(items.last?.tag == "tag:yaml.org,2002:binary")
    }

    @Test func readsSeveralDocumentsWithTheirLines() throws {
        let documents = try read("# note\r\na: 1\r\n---\r\n---\r\nb:\r\n  c: |\r\n    x\r\n    y\r\n")
        #expect(documents.map(\.isNull) == [false, true, false])
        #expect(documents[2]["b"]?.pairs?.map(\.line) == [6])
        #expect(documents[2]["b"]?["c"]?.text == "x\ny\n")
        #expect(try read("").isEmpty && read("# only this\n").isEmpty)
    }

    @Test func readsAByteOrderMark() throws {
        let wide = "\u{feff}a: é".utf16.flatMap { [UInt8($0 & 0xff), UInt8($0 >> 8)] }
        #expect(try YAMLReader.documents(in: wide, within: Self.limits).first?["a"]?.text == "é")
        #expect(try read("\u{feff}a: é").first?["a"]?.text == "é")
    }

    @Test func aMapsOwnKeysWinOverMergedOnes() throws {
        let root = try read("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}").first
        #expect(root?["c"]?.pairs?.map { $0.key + ($0.value.text ?? "") } == ["x3", "y1", "z2"])
    }

    @Test(arguments: [
        ("a: 1\nb: 2\na: 3", "line 3: this key is already on line 1"), ("a: {{ hunter2 }}", "line 1: a key is a list"),
        ("a: 1\nb: *hunter2", "line 2: an alias"), ("&a [*a]", "line 1: an alias"), ("<<: hunter2", "line 1: <<"),
        ("a: &a 1\n---\nb: *a", "line 3: an alias"), ("a: 1\nb: 'hunter2\n", "line 3: this is not YAML"),
        ("a:\n\tb: hunter2", "line 2: this is not YAML: a tab"),
        ("a:\u{a0}hunter2\nb: 1", "line 1: this is not YAML: a no-break space"),
        ("a: 1\nb: \u{1}hunter2", "line 2: this is not YAML: control characters"),
    ])
    func aFaultHasItsLineAndQuotesNothing(text: String, start: String) throws {
        let message = try #require(refusal(text))
        #expect(message.hasPrefix(start) && !message.contains("hunter2"), "\(message)")
    }

    @Test func limitsCountWhatAliasesStandFor() {
        func nested(_ depth: Int, _ core: String = "") -> String {
            String(repeating: "[", count: depth) + core + String(repeating: "]", count: depth)
        }
        #expect(refusal(nested(8)) == nil)
        #expect(refusal(nested(100_000)) == "line 1: nesting goes at most 8 levels deep")
        #expect(refusal("- &a \(nested(4))\n- \(nested(3, "*a"))") == nil)
        #expect(refusal("- &a \(nested(4))\n- \(nested(4, "*a"))") == "line 2: nesting goes at most 8 levels deep")
        let levels = (1...6).map { "- &n\($0) [" + String(repeating: "*n\($0 - 1), ", count: 10) + "]\n" }
        #expect(refusal("- &n0 laugh\n" + levels.joined())?.contains("aliases written out") == true)
        #expect(refusal("[&a x" + String(repeating: ", *a", count: 101) + "]")?.contains("100 aliases") == true)
        #expect(refusal(String(repeating: "#", count: 1 << 20 + 1))?.contains("at most 1 MiB") == true)
        #expect(refusal((0...100).map { "%TAG !t\($0)! x\n" }.joined() + "---")?.contains("%TAG") == true)
    }
}
