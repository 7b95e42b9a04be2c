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
            for link in try box.text(Project.root + "/" + page).matches(of: /\]\(([a-z0-9\/]+\.md)/) {
                #expect(pages.contains((page == "README.md" ? "" : "docs/") + link.1), "\(page) links to \(link.1)")
            }
        }
    }
}
