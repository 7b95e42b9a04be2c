import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// `--clip`: puts a value on the clipboard, and leaves a process behind that takes it off again.
struct Clipboard {
    static var clip: Option { Option("clip", short: "c", "Copy to the clipboard instead of printing") }
    static var clearAfter: Option { Option("clear-after", value: "DURATION", "When to clear it (default: 45s)") }
    static var options: [Option] { [clip, clearAfter] }

    private let context: Context
    private let seconds: Int

    /// Nil without `--clip`.
    init?(_ arguments: Arguments, _ context: Context) throws(Failure) {
        guard arguments.has(Self.clip) else {
            guard !arguments.has(Self.clearAfter) else { throw arguments.usage("--clear-after goes with --clip") }
            return nil
        }
        self.context = context
        seconds = try arguments.duration(Self.clearAfter) ?? 45
        guard seconds > 0, seconds <= 86400 else { throw arguments.usage("--clear-after takes from 1s to 1d") }
    }

    func copy(_ value: Bytes) throws {
        let variables = context.variables
        if let tool = ClipboardTool.all.first(where: { $0.isUsable(variables) && $0.write(value, variables) }) {
            try clearLater(with: tool.name, input: File.secretInput(ClearClipboardCommand.fingerprint(of: value)))
            return context.note("Copied to the clipboard, for \(seconds) s.")
        }
        guard let terminal = Terminal() else {
            throw Failure(
                .failed, "no clipboard could be reached",
                hint: "It takes wl-copy, xclip or pbcopy with a display, or a terminal that knows OSC 52.")
        }
        try terminal.file.write(Self.terminalSequence(for: value))
        try clearLater(with: ClearClipboardCommand.terminal, input: terminal.file)
        context.note("Asked the terminal to copy it, for \(seconds) s.")
    }

    /// OSC 52, which also works over SSH.
    static func terminalSequence(for value: Bytes) -> Bytes { Bytes("\u{1b}]52;c;\(Base64.encode(value))\u{7}".utf8) }

    private func clearLater(with tool: String, input: File) throws(SystemError) {
        try CurrentProcess.startInBackground(
            [ClearClipboardCommand.name, tool, String(seconds)], input: input, variables: context.variables)
    }
}

/// A program that owns a clipboard. Values reach it on standard input.
struct ClipboardTool {
    private let copy: [String]
    private let paste: [String]
    private let clear: [String]?
    /// The variable that names its display.
    private let display: String?

    static var all: [ClipboardTool] {
        let xclip = ["xclip", "-selection", "clipboard"]
        return [
            ClipboardTool(
                copy: ["wl-copy", "--type", "text/plain"], paste: ["wl-paste", "--no-newline"],
                clear: ["wl-copy", "--clear"], display: "WAYLAND_DISPLAY"),
            ClipboardTool(copy: xclip, paste: xclip + ["-o"], clear: nil, display: "DISPLAY"),
            ClipboardTool(copy: ["pbcopy"], paste: ["pbpaste"], clear: nil, display: nil),
        ]
    }

    var name: String { copy[0] }

    func isUsable(_ variables: Variables) -> Bool {
        display.map(variables.isSet) ?? true && variables.find(program: name) != nil
    }

    func write(_ value: Bytes, _ variables: Variables) -> Bool { run(copy, input: value, variables) }

    /// Leaves alone what was copied since. Where nothing can read the clipboard, it is cleared unseen.
    func clear(if isOurs: (Bytes) -> Bool, _ variables: Variables) {
        if variables.find(program: paste[0]) != nil {
            let pasted = try? ChildProcess.run(paste, variables: variables, outputLimit: Limit.entryBytes.maximum)
            guard let pasted, pasted.succeeded, isOurs(pasted.output) else { return }
        }
        _ = run(clear ?? copy, input: [], variables)
    }

    /// These programs stay in the background to serve the clipboard, so they must not get our streams.
    private func run(_ command: [String], input: Bytes, _ variables: Variables) -> Bool {
        guard let source = try? File.secretInput(input), let nowhere = try? File.updating("/dev/null") else {
            return false
        }
        let child = try? ChildProcess(command, variables: variables, files: [0: source, 1: nowhere, 2: nowhere])
        return (try? child?.wait()) == .exited(0)
    }
}
