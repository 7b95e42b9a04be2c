import VaultEngine
import VaultText

/// Prints a scan's findings as they come, since the input may be endless.
final class ScanReport {
    private let context: Context
    private let asJSON: Bool
    private let progress = ProgressLine("Scanning files:")
    private var hasFindings = false
    private var fileCount = 0
    private var unreadCount = 0

    init(_ context: Context, asJSON: Bool) {
        self.context = context
        self.asJSON = asJSON
    }

    func take(_ event: FileScan.Event) throws {
        switch event {
        case .finishedFile:
            fileCount += 1
            progress.update(fileCount)
        case .unreadable(let error):
            progress.finish()
            context.warn(error.description)
            unreadCount += 1
        case .found(let leaks, let path):
            progress.finish()
            for leak in leaks {
                if asJSON { writeElement(leak, in: path) } else { context.print(Self.line(leak, in: path).printable) }
                hasFindings = true
            }
            try context.flush()
        }
    }

    func finish() throws -> ExitStatus {
        progress.finish()
        guard hasFindings || unreadCount == 0 else {
            throw Failure(
                .failed, "\(counted(unreadCount, "file")) could not be read", hint: "Nothing was found in the others.")
        }
        if asJSON { context.write(hasFindings ? "\n]\n" : "[]\n") }
        guard !hasFindings else { return .findings }
        context.confirmDone("No secrets in \(counted(fileCount, "file")).")
        return .done
    }

    private static func line(_ leak: FileScan.Leak, in path: String) -> String {
        let secret = leak.secret
        let notes = (secret.field == "value" ? [] : [secret.field]) + (secret.isCurrent ? [] : ["earlier value"])
        return "\(path):\(leak.line): \(secret.name)" + (notes.isEmpty ? "" : " (\(notes.joined(separator: ", ")))")
    }

    /// One element of an array that is never held whole.
    private func writeElement(_ leak: FileScan.Leak, in path: String) {
        let object = JSON.object([
            ("path", .string(path)), ("line", .integer(leak.line)), ("name", .string(leak.secret.name.text)),
            ("field", .string(leak.secret.field)), ("current", .bool(leak.secret.isCurrent)),
        ])
        context.write(hasFindings ? "," : "[")
        context.write(Bytes(JSON.array([object]).pretty.dropFirst("[".count).dropLast("\n]\n".count)))
    }
}
