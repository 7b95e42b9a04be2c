import VaultCore
import VaultSystem
import VaultText

/// The user's editor, run on a file that never reaches a disk.
struct TextEditor {
    /// A shell command, as git takes it.
    private let command: String
    private let variables: Variables

    init(_ context: Context) throws(Failure) {
        variables = context.variables
        let chosen = variables["EDITOR"] ?? variables["VISUAL"]
        // An editor that the user chose may have a window of its own.
        guard context.console.mayAsk, chosen != nil || context.console.terminal != nil else {
            throw .usage("no editor can be opened", hint: "Run this on a terminal, or pipe the value to `vault set`.")
        }
        command = chosen ?? "vi"
    }

    /// What the file holds when the editor has ended well. Its extension follows `name`, for syntax colours.
    func edit(_ text: Bytes, name: String) throws -> Bytes {
        guard let folder = try MemoryFolder(variables: variables) else {
            // The fallback where no folder is in memory. An editor that saves by renaming a file cannot use it.
            guard let file = try File.scratch(text) else {
                throw Failure(
                    .failed, "no RAM disk could be attached, and the value must not be written to a disk",
                    hint: "Pipe the new value to `vault set`.")
            }
            try run(on: "/dev/fd/3", files: [3: file])
            return try read(file)
        }
        defer { withExtendedLifetime(folder) {} }
        let path = Path.join(folder.path, Path.anonymousName(like: name, otherwise: ".txt"))
        try File.appending(to: path).write(text)
        try run(on: path, files: [:])
        return try read(File.reading(path))
    }

    private func read(_ file: File) throws(SystemError) -> Bytes {
        try file.readAll(limit: Limit.valueBytes.maximum + 2)
    }

    private func run(on path: String, files: [Int32: File]) throws {
        let shell = ["/bin/sh", "-c", "trap : INT QUIT; \(command) \"$@\"", "editor"] + privacyOptions + [path]
        let ending = try CurrentProcess.ignoringInterrupts {
            try ChildProcess(shell, variables: variables, files: files).wait()
        }
        guard ending == .exited(0) else {
            throw Failure(
                .failed, "the editor failed or was cancelled", hint: "Nothing was changed. EDITOR chooses one.")
        }
    }

    /// Vim would copy the text to its swap, backup, undo and history files, which may lie on disk.
    private var privacyOptions: [String] {
        guard let word = command.split(separator: " ").first, let path = variables.find(program: String(word)),
            let program = (try? Path.resolved(path)).map(Path.name(of:)),
            program == "vim" || program == "nvim" || program.hasPrefix("vim.")
        else { return [] }
        return ["-n", "-i", "NONE", "-c", "set nobackup nowritebackup noundofile"]
    }
}
