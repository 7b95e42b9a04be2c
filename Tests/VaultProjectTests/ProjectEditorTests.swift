import TestSupport
import Testing
import VaultProject
import VaultText

@Suite struct ProjectEditorTests {
    private func edited(_ text: String, _ change: (inout ProjectEditor) throws -> Void) throws -> String {
        var editor = try ProjectEditor(Bytes(text.utf8), path: "vault.yaml")
        try change(&editor)
        return String(decoding: editor.text, as: UTF8.self)
    }

    @Test(arguments: [
        ("vars:\n  B: 1  # why\n", "vars:\n  B: new  # why\n"),
        ("vars:\n  B: 'é'\n  C: \"1\"\n", "vars:\n  B: 'new'\n  C: \"1\"\n"),
        ("vars:\n  A: \"日本😀\"\n  'B': \"1\"\n", "vars:\n  A: \"日本😀\"\n  'B': \"new\"\n"),
        ("vars:\n  B:\n  C: 1\n", "vars:\n  B: new\n  C: 1\n"),
        ("vars:\n  B: | # why\n    one\n    two\n\n  C: 1\n", "vars:\n  B: new # why\n\n  C: 1\n"),
        ("vars:\n  B: one\n    two\n  C: 1\n", "vars:\n  B: new\n  C: 1\n"),
        ("vars:\n  B: !!str 1\n", "vars:\n  B: new\n"),
        (
            "vars:\n    A: 1 # a\n    # about C\n    C: 1\n",
            "vars:\n    A: 1 # a\n    B: new\n    # about C\n    C: 1\n"
        ),
        ("vars: # all\n  # about C\n  C: 1\n", "vars: # all\n  B: new\n  # about C\n  C: 1\n"),
        ("vars:\r\n  A: 1\r\n", "vars:\r\n  A: 1\r\n  B: new\r\n"),
        ("\u{feff}vars:\n  A: 1", "\u{feff}vars:\n  A: 1\n  B: new"),
        ("vars:\n  A: |+\n    one\n\n", "vars:\n  A: |+\n    one\n\n  B: new\n"),
        ("vars: {A: 1, C: 2}\n", "vars: {A: 1, B: new, C: 2}\n"),
        ("vars: {C: 2}\n", "vars: {B: new, C: 2}\n"),
        ("vars: {}\n", "vars: {B: new}\n"),
        ("vars: ~ # none yet\n", "vars: # none yet\n  B: new\n"),
        ("{\"vars\": {\"B\": \"1\"}}", "{\"vars\": {\"B\": \"new\"}}"),
        (
            "---\ndefault: a\n\n# all\nenvironments:\n    a:\n...\n",
            "---\ndefault: a\nvars:\n    B: new\n\n# all\nenvironments:\n    a:\n...\n"
        ),
        ("# ours\nenvironments:\n  a:\n", "# ours\nvars:\n  B: new\nenvironments:\n  a:\n"),
    ])
    func aValueIsSetInPlace(before: String, after: String) throws {
        #expect(try edited(before) { try $0.bind([("B", "new")], in: nil) } == after)
    }

    @Test(arguments: [
        ("environments:\n  a: # first\n  b:\n", "environments:\n  a: # first\n    vars:\n      B: new\n  b:\n"),
        ("environments: {a, b}\n", "environments: {a: {vars: {B: new}}, b}\n"),
        ("environments: {a: , b: }\n", "environments: {a: {vars: {B: new}}, b: }\n"),
        ("default: a\n", "default: a\nenvironments:\n  a:\n    vars:\n      B: new\n"),
        ("environments:\n  a:\n    omit: [B]\n", "environments:\n  a:\n    vars:\n      B: new\n"),
        (
            "environments:\n  b: {vars: &v {A: 1}}\n  a:\n    vars: *v\n",
            "environments:\n  b: {vars: &v {A: 1}}\n  a:\n    vars: {<<: *v, B: new}\n"
        ),
        (
            "environments:\n  b: &b {vars: {A: 1}}\n  a:\n    <<: *b\n",
            "environments:\n  b: &b {vars: {A: 1}}\n  a:\n    <<: *b\n    vars:\n      A: 1\n      B: new\n"
        ),
    ])
    func anEnvironmentGetsTheMapsThatItLacks(before: String, after: String) throws {
        #expect(try edited(before) { try $0.bind([("B", "new")], in: "a") } == after)
    }

    @Test(arguments: [
        ("vars:\n  A: 1\n  # about B\n  B: 2 # its own\n  C: 3\n", "vars:\n  A: 1\n  # about B\n  C: 3\n"),
        ("vars:\n  B: >\n    one\n  C: 3\n", "vars:\n  C: 3\n"),
        ("use: a/\nvars:\n  # stays\n  B: 2\n", "use: a/\n  # stays\n"),
        ("use: a/\nvars: # stays\n  B: 2\n", "use: a/\nvars: # stays\n"),
        ("vars:\n  B: 2\n", "vars:\n"),
        ("vars: {A: 1, B: 2, C: 3}\n", "vars: {A: 1, C: 3}\n"),
        ("vars: {A: 1, B: 2}\n", "vars: {A: 1}\n"),
        ("vars: {A: 1}\nrequire: [B, A]\n", "vars: {A: 1}\nrequire: [A]\n"),
        ("vars: {A: 1}\nrequire:\n- A\n- B\n", "vars: {A: 1}\nrequire:\n- A\n"),
        ("require: B\nvars: {A: 1}\n", "vars: {A: 1}\n"),
    ])
    func aVariableLeavesWithItsOwnLines(before: String, after: String) throws {
        #expect(try edited(before) { try $0.unbind(["B"], in: nil) } == after)
    }

    @Test(arguments: [
        ("omit: A", "omit: [A, B]"), ("omit: [A]", "omit: [A, B]"), ("omit:\n    - A", "omit:\n    - A\n    - B"),
    ])
    func aListGrowsInItsOwnStyle(before: String, after: String) throws {
        let start = "environments:\n  a:\n    "
        #expect(try edited(start + before) { try $0.omit(["B"], in: "a") } == start + after)
    }

    @Test func anEnvironmentIsAddedLastAndADefaultAloneIsListedFirst() throws {
        let text = try edited("default: dev\n") { try $0.addEnvironment("ci", extending: "dev") }
        #expect(text == "default: dev\nenvironments:\n  dev:\n  ci:\n    extends: dev\n")
        #expect(throws: ProjectError.environmentExists(name: "ci", path: "vault.yaml")) {
            try edited(text) { try $0.addEnvironment("ci") }
        }
    }

    /// Files that nobody would write, and that are still projects.
    @Test(arguments: 0..<20)
    func anOddFileIsEditedRightlyOrRefused(seed: Int) throws {
        let oddities = [
            "\n", "\r", " ", "\t", "#", " # c", "? ", "&x ", "*x", "!!str ", "!!map ", "~", "|", ">-", "|+", "'", "\"",
            ",", "{", "}",
            "[", "]", ": ", "- ", "\u{85}", "\u{2028}", "\u{feff}", "😀", "\n...\n", "---\n", "<<: {}", "omit: A\n",
        ]
        var random = SeededGenerator(seed: seed)
        var text = Array(RandomProject(seed: seed).text.unicodeScalars)
        var edits = 0
        for _ in 0..<50 {
            var odd = text
            let start = random.number(0..<odd.count + 1)
            let end = random.pick([start, start, start + 1, start + random.number(0..<30)])
            odd.replaceSubrange(start..<min(end, odd.count), with: random.pick(oddities + ["", "", ""]).unicodeScalars)
            guard var editor = try? ProjectEditor(Bytes(String(String.UnicodeScalarView(odd)).utf8), path: "vault.yaml")
            else { continue }
            text = odd
            let name = random.pick(RandomProject.names)
            let environment = random.pick([nil] + editor.file.environmentNames)
            do {
                try editor.bind([(name, "new: value")], in: environment)
                #expect(
                    editor.file.ownSection(of: environment).vars.contains { $0.name == name && $0.text == "new: value" }
                )
                try editor.unbind([random.pick(RandomProject.names)], in: environment)
                if let environment { try editor.omit([name], in: environment) }
                try editor.addEnvironment("added")
                edits += 1
            } catch {
                #expect(
                    try ProjectFile(parsing: editor.text, path: "vault.yaml").environmentNames
                        == editor.file.environmentNames)
            }
        }
        #expect(edits >= 5)
    }

    @Test func utf16StaysUTF16() throws {
        func encoded(_ text: String) -> Bytes {
            ("\u{feff}" + text).utf16.flatMap { [UInt8($0 & 0xff), UInt8($0 >> 8)] }
        }
        var editor = try ProjectEditor(encoded("vars:\r\n  A: 😀\r\n"), path: "vault.yaml")
        try editor.bind([("B", "é")], in: nil)
        #expect(editor.text == encoded("vars:\r\n  A: 😀\r\n  B: \"é\"\r\n"))
    }

    @Test(arguments: [
        "", "null", "~", "a: b", "a #b", "{x}", "*a", "!b", "'", "\"\\", "a,b", "- a", " a ", "a\nb\r\n",
        "\u{85}\u{2028}\u{feff}\t",
    ])
    func anyTextReadsBack(value: String) throws {
        for start in ["vars:\n  A: 1\n", "vars:\n  A: '1'\n", "vars: {A: \"1\"}", "vars: {B: 1}"] {
            var editor = try ProjectEditor(Bytes(start.utf8), path: "vault.yaml")
            try editor.bind([("A", value)], in: nil)
            #expect(editor.file.ownSection(of: nil).vars.first { $0.name == "A" }?.text == value)
        }
    }

    @Test(arguments: [
        ("environments: {a: {extends: a}}", "circle"), ("environments: {a: {extends: b}, b: {extends: a}}", "circle"),
        ("environments: {a: {extends: [b]}, b: }", "not text"),
        ("environments:\n  e0:\n" + (1...9).map { "  e\($0): {extends: e\($0 - 1)}\n" }.joined(), "at most 8"),
    ])
    func extendsIsChecked(text: String, cause: String) throws {
        let error = #expect(throws: ProjectError.self) {
            try ProjectFile(parsing: Bytes(text.utf8), path: "vault.yaml")
        }
        let found = if case .malformed(_, let found) = error { found } else { "" }
        #expect(found.contains(cause))
    }
}
