import VaultText

/// What a command line asks for. Its errors never repeat a word that the table does not know: it may be a secret.
enum Invocation {
    /// The program's name alone.
    case bare
    case version
    case overview
    /// The commands that start with one word, such as `member`.
    case group(String)
    case help(any Command.Type)
    case run(any Command.Type, Arguments)

    init(_ words: [Bytes]) throws(Failure) {
        guard !words.isEmpty else {
            self = .bare
            return
        }
        var words = words
        guard let first = Self.takeCommandWord(from: &words) else {
            if words.contains(Bytes("--version".utf8)) || words == [Bytes("-V".utf8)] {
                self = .version
                return
            }
            guard Self.asksForHelp(words) else {
                throw .usage("no command was given", hint: "Run `vault help` for the list.")
            }
            self = .overview
            return
        }
        let table = CommandTable.all
        var command = Self.command(called: first, among: table)
        if command == nil {
            let group = table.filter { $0.name.hasPrefix(first + " ") }
            guard !group.isEmpty else { throw Self.unknown(first, among: table) }
            guard let second = Self.takeCommandWord(from: &words) else {
                let choices = group.filter { !$0.help.isHidden }.map { $0.name.dropFirst(first.count + 1) }
                guard Self.asksForHelp(words) else {
                    throw .usage(
                        "`vault \(first)` needs a subcommand", hint: "It takes \(choices.joined(separator: ", ")).")
                }
                self = .group(first)
                return
            }
            let name = first + " " + second
            command = Self.command(called: name, among: group)
            if command == nil { throw Self.unknown(name, among: group) }
        }
        guard let command else { throw Self.unknown(first, among: table) }
        let arguments = try Arguments(words, for: command)
        self = arguments.has(.help) ? .help(command) : .run(command, arguments)
    }

    /// `name` may spell out `ls` or `rm`, as in `list` or `member remove`.
    static func command(called name: String, among commands: [any Command.Type]) -> (any Command.Type)? {
        if let command = commands.first(where: { $0.name.hasSameBytes(as: name) }) { return command }
        let words = name.split(separator: " ").map(String.init)
        guard let short = ["list": "ls", "remove": "rm", "delete": "rm"][words.last ?? ""] else { return nil }
        return commands.first { $0.name == (words.dropLast() + [short]).joined(separator: " ") }
    }

    private static func asksForHelp(_ words: [Bytes]) -> Bool {
        words.contains(Bytes("--help".utf8)) || words.contains(Bytes("-h".utf8))
    }

    /// Removes the first word that is neither an option nor the value of a global one.
    private static func takeCommandWord(from words: inout [Bytes]) -> String? {
        var index = 0
        while index < words.count, words[index].first == UInt8(ascii: "-") {
            let word = String(decoding: words[index], as: UTF8.self)
            if word == "--" { return nil }
            index += ["--vault", "--key-file", "--directory", "-C"].contains(word) ? 2 : 1
        }
        return index < words.count ? String(decoding: words.remove(at: index), as: UTF8.self) : nil
    }

    static func unknown(_ word: String, among commands: [any Command.Type]) -> Failure {
        let names = commands.filter { !$0.help.isHidden }.map { $0.name }
        let habits = [
            "del": "rm", "insert": "add", "put": "set", "read": "get",
            "move": "mv", "rename": "mv", "copy": "cp", "exec": "run", "search": "find", "version": "--version",
        ]
        let groups = names.compactMap { $0.split(separator: " ").first.map(String.init) }
        let nearest = habits[word] ?? Suggestion.nearest(to: word, among: names + groups)
        return .usage(
            "unknown command",
            hint: nearest.map { "Did you mean `vault \($0)`?" } ?? "Run `vault help commands` for the list.")
    }
}
