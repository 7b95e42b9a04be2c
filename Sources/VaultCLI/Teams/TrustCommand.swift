import VaultCore
import VaultCrypto
import VaultEngine

enum TrustCommand: Command {
    static var name: String { "trust" }
    static var operands: String { "[ID]" }

    static var help: Help {
        Help(
            summary: "Accept this vault on this machine", examples: ["vault trust \"$VAULT_PIN\"", "vault trust"],
            details: """
                Anyone who knows your public key can seal a file to it, so a vault that you did not make is refused
                until you accept it. Get the id or a later pin from an owner, by another way than the file came.
                Without one, or where the id alone would undo a removal, this shows the owners and asks.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let pin = try arguments.text(0).map(Bytes32.init(pin:)) ?? context.setup.pin()
        let session = try Session(context.setup, mode: .untrusted)
        let (vault, known) = (session.vault, session.knownRoster)
        if let pin, !vault.roster.contains(pin) { throw VaultError.untrusted(.pinMissing) }
        let revived = Set(known?.revocations(undoneBy: vault.roster).map(\.name) ?? []).sorted()
        for name in revived { context.warn("this copy undoes the removal or demotion of '\(name)'") }
        if let known, known.supersedes(vault.roster), !known.allows(vault.signer.key, as: .writer) {
            context.warn("this file was signed by a key of '\(vault.signer.name)' that may no longer write")
        }
        // The removed member knows the id too, so only a pin from the fork's own side vouches for undoing a removal.
        let isVouchedFor = pin.map { revived.isEmpty || known?.contains($0) == false } ?? false
        if !isVouchedFor { try ask(about: session, context) }
        try session.trust()
        context.note("Trusted \(session.path)")
        return .done
    }

    private static func ask(about session: Session, _ context: Context) throws {
        let vault = session.vault
        let owners = vault.roster.members.filter { $0.role == .owner }.map {
            ["owner", "\($0.key.fingerprint)  \($0.name)"]
        }
        let rows = [["vault", session.path], ["id", vault.id.hex], ["pin", vault.roster.head.hex]] + owners
        for line in Table(rows + [["signed", "\(vault.time.iso) by \(vault.signer.name)"]]).lines { context.note(line) }
        guard let answer = try context.console.confirm("Is this the vault that you expect?") else {
            throw Failure(
                .untrusted, "there is no terminal to ask on",
                hint: "Get the pin that `vault info` shows an owner, and run `vault trust PIN`.")
        }
        guard answer else { throw Failure(.untrusted, "the vault was not accepted", hint: "Nothing was changed.") }
    }
}
