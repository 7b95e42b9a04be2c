import TestSupport
import Testing

struct ListingTests {
    private struct Listed: Decodable {
        let name, kind, updated: String
        let fields: [String]
        let version: Int
        let local, protected, exposed, conflict: Bool
        let values: [String: String]?
    }

    private struct Past: Decodable {
        let version: Int
        let change: String
        let current, removed, conflict: Bool
    }

    private let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    @Test func listsByPrefixAndTag() throws {
        try box.shell(
            """
            vault add b/x --generate --tag prod --tag eu; vault add b/y --generate --tag prod
            vault add a --generate; vault add B --generate; vault add gone --generate --tag prod; vault rm gone
            """
        ).succeed()
        #expect(try box.vault("ls").lines == ["B", "a", "b/x", "b/y"])
        #expect(try box.vault("ls", "b/").lines == ["b/x", "b/y"])
        #expect(try box.vault("ls", "--tag", "prod").lines == ["b/x", "b/y"])
        #expect(try box.vault("ls", "--tag", "prod", "--tag", "eu").lines == ["b/x"])
        #expect(try box.vault("ls", "none/", "--json").text == "[]\n")
        #expect(try box.vault("ls", "none/", "-l").succeed().text == "")
        #expect(try box.vault("ls", "--tree", "--json").status == 2)
    }

    @Test func drawsATree() throws {
        for name in ["a", "a/b/c", "a/b/d", "a/e/f", "z"] { try box.put(name, "x") }
        let tree = ["a", "a/", "├── b/", "│   ├── c", "│   └── d", "└── e/", "    └── f", "z"]
        #expect(try box.vault("ls", "--tree").lines == tree)
    }

    @Test func alignsWideCharactersAndColoursOnlyATerminal() throws {
        for name in ["abcdef", "日本語"] { try box.put(name, "x") }
        let plain = try box.vault("ls", "-l")
        #expect(plain.lines.map { String($0.split(separator: "secret")[0]) }.dropFirst() == ["abcdef  ", "日本語  "])
        #expect(!plain.text.contains("\u{1b}"))
        for noColor in [nil, "1"] {
            let terminal = try box.terminal(["vault", "ls", "-l"], with: ["NO_COLOR": noColor])
            #expect(try terminal.finish() == 0)
            #expect(terminal.screen.contains("\u{1b}[") == (noColor == nil))
        }
    }

    @Test func everyListingMarksEntries() throws {
        try box.put("exposed", "hunter2")
        try box.addAndRemoveMember()
        try box.vault("add", "local", "--local", input: "hunter2").succeed()
        try box.protect("protected", "hunter2")
        try box.putInConflict("conflict")
        let marks = ["conflict", "exposed", "local", "protected"]
        let listed = try box.vault("ls", "--json").json([Listed].self)
        #expect(listed.map(\.name) == marks)
        for (entry, line) in zip(listed, try box.vault("ls", "-l").lines.dropFirst()) {
            #expect([entry.conflict, entry.exposed, entry.local, entry.protected] == marks.map { $0 == entry.name })
            #expect(line.hasSuffix("  " + entry.name))
            let shown = try box.vault("show", entry.name).succeed()
            #expect(shown.lines.contains { $0.split(separator: " ") == ["marks", entry.name[...]] })
            let history = try box.vault("history", entry.name).succeed()
            #expect(history.text.hasSuffix("current, \(entry.name)\n"))
            #expect(!(line + shown.text + history.text).contains("hunter2"))
        }
        #expect(try box.vault("show", "conflict", "--reveal").status == 6)
        #expect(try box.vault("history", "conflict", "--json").json([Past].self).map(\.conflict) == [true, true])
    }

    @Test func showHidesSecretsUnlessAsked() throws {
        try box.vault("add", "db", "-", "--field", "username=app", input: "hunter2").succeed()
        let hidden = try box.vault("show", "db", "--json").json(Listed.self)
        #expect(hidden.fields == ["username", "value"] && hidden.values == ["username": "app"])
        #expect(try box.vault("show", "db", "--json", "--reveal").json(Listed.self).values?["value"] == "hunter2")
        #expect(try box.vault("show", "db", "--reveal").text.contains("hunter2"))
        try box.protect("db", "hunter3")
        #expect(try box.vault("show", "db", "--json").json(Listed.self).values == [:])
        #expect(try box.vault("show", "db", "--reveal").status == 4)
        #expect(
            try box.vault("show", "db", "--reveal", with: ["VAULT_PROTECT_PASSPHRASE": "own"]).text.contains("hunter3"))
    }

    @Test func storedTextCannotDriveTheTerminal() throws {
        // Only an export of an earlier release still brings such a name.
        let entry = #"{"name":"a\u202eb","kind":"secret","fields":{"value":"1"}}"#
        try box.vault("import", "-", input: #"{"format":"vault-export","version":1,"entries":[\#(entry)]}"#).succeed()
        try box.vault("set", "a\u{202e}b", "-", "--note", "x\u{1b}[2J\r\ny", input: "v\u{1b}]0;").succeed()
        for command in [["show", "a\u{202e}b", "--reveal"], ["ls", "-l"], ["ls", "--tree"], ["audit"]] {
            let scalars = try box.run(["vault"] + command).text.unicodeScalars
            #expect(!scalars.isEmpty && !scalars.contains { [0x1b, 13, 0x202e].contains($0.value) })
        }
    }

    @Test func historySaysWhatChanged() throws {
        try box.shell("vault add a --generate; vault set a --generate; vault set a --tag t; vault rm a").succeed()
        let past = try box.vault("history", "a", "--json").json([Past].self)
        #expect(past.map(\.change) == ["added", "changed value", "changed tags", "removed"])
        #expect(past.map(\.version) == [1, 2, 3, 4] && past[3].removed && past[3].current && !past[2].current)
        #expect(try box.vault("show", "a").status == 3)
        #expect(try box.vault("history", "a", "--local").status == 3)
        try box.shell("for n in 1 2 3 4 5 6 7 8 9; do vault set a --generate; done").succeed()
        #expect(try box.vault("history", "a", "--json").json([Past].self).map(\.version) == Array(2...13))
    }

    @Test func findsInNamesNotesAndTagsButNotValues() throws {
        try box.shell(
            """
            vault add CAFÉ/key --generate; vault add n --generate --note 'for the café'
            vault add t --generate --tag café; echo café | vault add v
            """
        ).succeed()
        #expect(try box.vault("find", "Cafe\u{301}").lines == ["CAFÉ/key", "n", "t"])
        #expect(try box.vault("find", "absent").succeed().text == "")
        #expect(try box.vault("find", "").status == 2)
    }
}
