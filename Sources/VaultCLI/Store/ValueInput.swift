import VaultCore
import VaultSystem
import VaultText

/// Where the value of `add` and `set` comes from.
struct ValueInput {
    static var fromFile: Option { Option("from-file", value: "PATH", "Take the value from a file, exactly") }
    static var generate: Option { Option("generate", "Make a random value") }
    static var raw: Option { Option("raw", "Store standard input exactly, line end and all") }
    static var options: [Option] { [fromFile, raw, generate] + SecretRecipe.options }

    private let arguments: Arguments
    private let context: Context
    private let recipe: SecretRecipe

    init(_ arguments: Arguments, _ context: Context) throws(Failure) {
        self.arguments = arguments
        self.context = context
        recipe = try SecretRecipe(arguments)
        guard
            [arguments.operands.count > 1, arguments.has(Self.fromFile), arguments.has(Self.generate)].count(where: {
                $0
            }) <= 1
        else { throw arguments.usage("give only one of VALUE, --from-file and --generate") }
        if let option = SecretRecipe.options.first(where: arguments.has), !arguments.has(Self.generate) {
            throw arguments.usage("--\(option.name) goes with --generate")
        }
    }

    /// Whether the command line names a source for the value.
    var isGiven: Bool {
        arguments.operands.count > 1 || [Self.fromFile, Self.generate, Self.raw].contains(where: arguments.has)
    }

    /// The value from the named source, else from standard input or a hidden prompt.
    func read(prompt: String) throws -> Bytes {
        let value = try value(prompt: prompt)
        context.warnIfUnreadableSSHKey(value, named: "the value")
        return value
    }

    private func value(prompt: String) throws -> Bytes {
        if arguments.operands.count > 1, arguments.operands[1] != [UInt8(ascii: "-")] {
            context.warn(
                "a value on the command line stays in your shell's history; pipe it in, or type it at the prompt")
            warnIfInputIsUnread()
            return arguments.operands[1]
        }
        if arguments.has(Self.generate) || arguments.has(Self.fromFile) {
            warnIfInputIsUnread()
            return try arguments.text(Self.fromFile).map(Self.read(path:)) ?? recipe.generate()
        }
        guard !File.standardInput.isTerminal else { return try ask(prompt) }
        // The limit is on the value, which a line end is not part of.
        var value = try File.standardInput.readAll(within: .valueBytes, slack: 2)
        if !arguments.has(Self.raw) {
            value.removeLast(Self.lineEndSize(of: value))
            guard !value.isEmpty else {
                throw Failure(
                    .badInput, "standard input is empty",
                    hint: "Did the command before the pipe fail? --raw stores an empty value.")
            }
        }
        try Limit.valueBytes.check(value.count)
        return value
    }

    /// Says so where something is piped in that no option reads.
    func warnIfInputIsUnread() {
        let paths =
            arguments.values(Self.fromFile)
            + arguments.values(EntryOptions.fieldFile).map { Bytes($0.drop { $0 != .equalsSign }.dropFirst()) }
        guard !paths.contains(where: { $0 == Bytes("-".utf8) || $0 == Bytes("/dev/stdin".utf8) }),
            let kind = try? File.standardInput.status().kind, kind == .pipe || kind == .regular
        else { return }
        context.warn("standard input was not read; pass - as the VALUE to store it")
    }

    private func ask(_ prompt: String) throws -> Bytes {
        guard let terminal = context.console.terminal else {
            throw Failure.usage(
                "no value was given, and none can be asked for", hint: "Pipe it in, or use --from-file or --generate.")
        }
        let typed = try context.console.askSecret(prompt)?.lend { Bytes($0) } ?? []
        guard !terminal.discardInput() else {
            throw Failure(
                .badInput, "the prompt takes one line, and more were pasted", hint: "Pipe it in, or use --from-file.")
        }
        guard !typed.isEmpty || arguments.has(Self.raw) else {
            throw Failure(.badInput, "no value was typed", hint: "--raw stores an empty value.")
        }
        return typed
    }

    /// The size of the last line end, if the input is one line of text.
    static func lineEndSize(of input: Bytes) -> Int {
        guard input.last == .lineFeed else { return 0 }
        let size = input.dropLast().last == .carriageReturn ? 2 : 1
        let line = input.dropLast(size)
        let isText = !line.contains { $0 < 0x20 && $0 != .tab } && String(ifUTF8: line) != nil
        return isText ? size : 0
    }

    static func read(path: String) throws -> Bytes {
        try (path == "-" ? File.standardInput : File.reading(path)).readAll(within: .valueBytes)
    }
}
