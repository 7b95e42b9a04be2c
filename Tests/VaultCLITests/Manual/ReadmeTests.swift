import TestSupport
import Testing

/// The README's examples, read from the file and run as written.
struct Readme {
    let lines: [String]

    init(_ box: Sandbox) throws {
        lines = try box.text(Project.root + "/README.md").split(separator: "\n").map(String.init)
    }

    var transcript: [String] { Array(lines.drop { $0 != "```console" }.dropFirst().prefix { $0 != "```" }) }

    /// The commands in the table of what else it does.
    var recipes: [String] {
        lines.drop { $0 != "| To | Run |" }.dropFirst(2).prefix { $0.hasPrefix("|") }.map {
            String($0.split(separator: "`").dropLast().last ?? "")
        }
    }

    /// A new user's machine, with the files that the examples start from.
    static func newMachine() throws -> Sandbox {
        let box = try Sandbox()
        box.variables["VAULT_KEY"] = nil
        try box.write("credentials.json", box.read(Project.fixture("import/legacy-array.json")))
        try box.write(".env", "PORT=3000\nDB_PASSWORD=made-up-password\n")
        return box
    }
}

@Suite struct ReadmeTests {
    @Test func theTranscriptIsReal() throws {
        let box = try Readme.newMachine()
        let transcript = try Readme(box).transcript
        let replayed = try transcript.filter { $0.hasPrefix("$ ") }.flatMap {
            try [$0] + box.shell(String($0.dropFirst(2))).succeed().lines
        }
        #expect(transcript.count > 10 && replayed == transcript)
    }

    @Test func aDeveloperWithOnlyDevAddsAVariableThatStagingInherits() throws {
        let box = try Readme.newMachine()
        for line in try Readme(box).transcript where line.hasPrefix("$ ") {
            try box.shell(String(line.dropFirst(2))).succeed()
        }
        let ben = ["VAULT_KEY": try box.shell("vault member add ben --new-key --only dev/=writer").succeed().text]
        try box.vault("set", "NEW_KEY", "-e", "dev", input: "made-up-key", with: ben).succeed()
        #expect(try box.vault("get", "NEW_KEY", "-e", "staging").succeed().text == "made-up-key")
        #expect(try box.vault("set", "OTHER", "-e", "staging", "--generate", with: ben).status == 7)
        try box.vault("rm", "NEW_KEY", "-e", "dev", with: ben).succeed()
        // He cannot see whether staging has a value of its own, so it stays as it is.
        #expect(try box.vault("get", "NEW_KEY", "-e", "dev").status == 3)
        #expect(try box.vault("get", "NEW_KEY", "-e", "staging").succeed().text == "made-up-key")
    }

    @Test func theCommandReferenceIsCurrent() throws {
        let box = try Sandbox()
        let isCurrent = try box.vault("manual", "markdown").output == box.read(Project.root + "/docs/commands.md")
        #expect(isCurrent, "run make docs")
    }

    @Test func everyPageIsListedAndEveryLinkLeadsSomewhere() throws {
        let box = try Sandbox()
        let pages = try box.list(Project.root + "/docs").map { "docs/" + $0 }
        let readme = try box.text(Project.root + "/README.md")
        #expect(pages.filter { !readme.contains("](\($0))") } == [])
        for page in pages + ["README.md"] {
            for link in try box.text(Project.root + "/" + page).matches(of: /\]\(([a-z0-9\/]+\.md)?(?:#([^)]+))?\)/) {
                let target = link.1.map { (page == "README.md" ? "" : "docs/") + $0 } ?? page
                let headings = try box.text(Project.root + "/" + target).split(separator: "\n").filter {
                    $0.first == "#"
                }
                #expect(link.2.map { headings.map(Self.anchor).contains(String($0)) } ?? true, "\(page): \(link.0)")
            }
        }
    }

    @Test func theManualStaysShort() throws {
        let box = try Sandbox()
        let guides = try box.list(Project.root + "/docs").filter {
            $0.hasSuffix(".md") && $0 != "commands.md" && $0 != "format.md"
        }
        let words = try guides.flatMap {
            try box.text(Project.root + "/docs/" + $0).split(whereSeparator: \.isWhitespace)
        }
        #expect(words.count < 18_000)
    }

    /// As GitHub names a heading.
    private static func anchor(of heading: Substring) -> String {
        heading.drop { $0 == "#" || $0 == " " }.lowercased().replacing(" ", with: "-")
            .filter { $0.isLetter || $0.isNumber || $0 == "-" || $0 == "_" }
    }
}
