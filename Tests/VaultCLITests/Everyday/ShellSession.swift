import TestSupport
import Testing
import VaultSystem

/// An interactive shell with the completion script loaded. A stand-in for `vault get` records what Tab produced.
struct ShellSession {
    /// Each starts differently, and would run a command or split if it were not quoted.
    static let awkwardNames = [
        "a b  c", "b$(touch pwned)", "c`touch pwned`", "d'; touch pwned; '", "e\"q\" !x", "f*?[a]{1,2}~", "g\\n\\x",
        "h:i=j@k",
        "i/日本語", "j|&<>#",
    ]

    let box: Sandbox
    private let terminal: TerminalSession

    /// `setup` is typed first.
    init(_ command: [String], setup: String) throws {
        box = try Sandbox.withVault()
        for name in Self.awkwardNames + ["zone/only"] { try box.put(name, "v") }
        try box.write("some file.txt", "")
        try Path.remove(box.root + "/bin/vault")
        try box.installScript(
            "vault",
            """
            case $1 in complet*) exec '\(Project.binary)' "$@" ;; esac
            printf '%s\\n' "$@" > typed; echo recorded
            """)
        terminal = try box.terminal(command, with: ["TERM": "vt100"])
        terminal.press(setup + "; vault\n")
        try terminal.expect("recorded")
    }

    /// The arguments that result from `keys` and Enter.
    func arguments(after keys: String) throws -> [String] {
        terminal.press("vault " + keys + "\n")
        try terminal.expect("recorded")
        return try box.text("typed").split(separator: "\n").map(String.init)
    }

    /// Types what every shell must get right, and `extra`.
    func checkCompletions(and extra: [(String, [String])] = []) throws {
        var cases: [(String, [String])] = [
            ("unlo\t--unt\t", ["unlock", "--until-lock"]),
            ("mem\tro\ttes\twr\t", ["member", "role", "tester", "writer"]),
            ("env --format=dot\t", ["env", "--format=dotenv"]), ("get zo\tva\t", ["get", "zone/only", "value"]),
            ("ls zo\tx", ["ls", "zone/x"]), ("import som\t", ["import", "some file.txt"]),
            ("run X=zo\t", ["run", "X=zone/only"]), ("get h:i=j@\t", ["get", "h:i=j@k"]),
            ("get a\\ b\t", ["get", "a b  c"]),
            ("get 'b\t", ["get", Self.awkwardNames[1]]), ("get \"b\t", ["get", Self.awkwardNames[1]]),
        ]
        cases += Self.awkwardNames.map { ("get \($0.prefix(1))\t", ["get", $0]) } + extra
        for (keys, expected) in cases {
            let found = try arguments(after: keys)
            #expect(found == expected, "after \(keys.debugDescription)")
        }
        terminal.press("exit\n")
        _ = try terminal.finish()
        #expect(!Path.exists(box.path("pwned")))
    }
}
