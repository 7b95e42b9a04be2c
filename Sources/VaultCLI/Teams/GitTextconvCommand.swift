import VaultCore
import VaultCrypto
import VaultEngine
import VaultSystem
import VaultText

enum GitTextconvCommand: Command {
    static var name: String { "git textconv" }
    static var operands: String { "FILE" }
    static var help: Help { Help(summary: "Outline a vault for git's diffs", isHidden: true) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let path = try arguments.text(0) ?? ""
        do {
            context.write(try outline(Session(context.driverSetup(for: path))))
        } catch {
            // A failure here would end the whole `git log`. The hash still shows that the file changed.
            let hash = Hash.blake2b(try ByteSource(reading: File.reading(path)).readAll()).hex.prefix(16)
            context.print("(not shown: \(error.description.printable); file \(hash))")
        }
        return .done
    }

    /// A line for each member, field and piece of metadata, each naming its entry so that a hunk needs no context.
    private static func outline(_ session: Session) throws(VaultError) -> String {
        var lines = session.vault.roster.members.map { "member \($0.name): \($0.role.name), \($0.key.fingerprint)" }
        try session.vault.forEach(prefix: "") { encoded throws(VaultError) in
            let entry = try encoded.decoded()
            if entry.status == .conflict { lines.append("\(entry.name): in conflict") }
            for content in entry.heads.compactMap({ $0.content }) {
                // The digest is keyed with the reader's own key, so a pasted diff lets nobody test a guess.
                lines += parts(of: content).map { label, value in
                    let digest = session.key.privateDigest(of: Bytes("\(entry.name)\0\(label)\0".utf8) + value)
                    return "\(entry.name): \(label) #\(digest.hex.prefix(12))"
                }
            }
        }
        return lines.map { $0.printable + "\n" }.joined()
    }

    private static func parts(of content: Content) -> [(label: String, value: Bytes)] {
        let metadata = content.metadata
        let texts = [
            ("(kind)", content.kind == .secret ? "" : content.kind.name), ("(note)", metadata.note),
            ("(owner)", metadata.owner),
            ("(tags)", metadata.tags.joined(separator: "\0")), ("(expiry)", metadata.expires?.iso ?? ""),
            ("(protected)", content.protection == nil ? "" : "yes"),
        ]
        return content.fields.map { ($0.name, $0.value) }
            + texts.filter { !$0.1.isEmpty }.map { ($0.0, Bytes($0.1.utf8)) }
    }
}
