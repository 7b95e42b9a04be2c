import VaultCore
import VaultCrypto
import VaultEngine
import VaultSystem

enum GitTextconvCommand: Command {
    static var name: String { "git textconv" }
    static var operands: String { "FILE" }
    static var help: Help { Help(summary: "Outline a vault for git's diffs", isHidden: true) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let path = try arguments.text(0) ?? ""
        do {
            for line in try Store(context.setup.forDriver(on: path)).outline() { context.print(line.printable) }
        } catch {
            // A failure here would end the whole `git log`. The hash still shows that the file changed.
            let hash = Hash.blake2b(try ByteSource(reading: File.reading(path)).readAll()).hex.prefix(16)
            context.print("(not shown: \(Failure(error).message.printable); file \(hash))")
        }
        return .done
    }

}
