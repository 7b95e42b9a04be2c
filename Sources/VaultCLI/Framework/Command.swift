/// One row of the command table, which drives parsing, help, completions and the manual.
protocol Command: SendableMetatype {
    /// One word, or a group and a word, such as `member add`.
    static var name: String { get }
    /// As help shows them, such as `NAME [VALUE]`. A word in brackets is optional, and `…` repeats. Parsing counts
    /// arguments by it, and completion offers entry names for NAME, OLD, PREFIX and SELECTOR.
    static var operands: String { get }
    static var options: [Option] { get }
    static var help: Help { get }
    /// Output is held back until this returns, so a command that throws prints nothing on standard output.
    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus
}

extension Command {
    static var operands: String { "" }
    static var options: [Option] { [] }
}

struct Help {
    /// One line, without a full stop.
    let summary: String
    /// Shell lines. They call the program `vault`, whatever its installed name.
    var examples: [String] = []
    /// Paragraphs, wrapped at 100 columns.
    var details = ""
    /// For commands that only git, a shell or `vault` itself calls.
    var isHidden = false
}

struct Option: Sendable {
    /// Without the dashes.
    let name: String
    let short: Character?
    /// What help calls the value, or nil for a flag. Choices are written as `a|b`.
    let value: String?
    let repeats: Bool
    let help: String

    init(_ name: String, short: Character? = nil, value: String? = nil, repeats: Bool = false, _ help: String) {
        self.name = name
        self.short = short
        self.value = value
        self.repeats = repeats
        self.help = help
    }

    /// As help shows it, such as `-o, --output FILE`.
    var synopsis: String { (short.map { "-\($0), " } ?? "") + "--" + name + (value.map { " " + $0 } ?? "") }
}

extension Option {
    static var vault: Option { Option("vault", value: "PATH", "The vault to use") }
    static var keyFile: Option { Option("key-file", value: "FILE", "The file that holds the key") }
    static var directory: Option { Option("directory", short: "C", value: "DIR", "Run as if started in DIR") }
    static var noInput: Option { Option("no-input", "Fail instead of asking") }
    static var help: Option { Option("help", short: "h", "Show help") }
    /// Every command takes these.
    static var global: [Option] { [directory, vault, keyFile, noInput, help] }

    static var json: Option { Option("json", "Print JSON") }
    static var yes: Option { Option("yes", short: "y", "Go ahead without asking") }
    static var local: Option { Option("local", "Use this machine's own entries, not the shared ones") }
    static var shared: Option { Option("shared", "Ignore this machine's own entries") }
    static var output: Option { Option("output", short: "o", value: "FILE", "Write to FILE, with mode 0600") }
    static var kdf: Option {
        Option(
            "kdf", value: "interactive|moderate|sensitive", "The cost of hashing a new passphrase (default: moderate)")
    }
}

struct CommandGroup {
    let title: String
    let commands: [any Command.Type]
}

enum CommandTable {
    static var groups: [CommandGroup] { [.store, .migrate, .scripts, .projects, .r2, .teams, .git, .everyday] }
    static var all: [any Command.Type] { groups.flatMap { $0.commands } }
}
