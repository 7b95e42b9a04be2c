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
        let review = try TrustReview(context.setup, pin: arguments.text(0).map(Bytes32.init(pin:)))
        let info = review.info
        for name in review.revivedMembers { context.warn("this copy undoes the removal or demotion of '\(name)'") }
        if review.isSignerRevoked {
            context.warn("this file was signed by a key of '\(info.signer.name)' that may no longer write")
        }
        if !review.isVouchedFor { try ask(about: info, context) }
        try review.accept()
        context.note("Trusted \(info.path)")
        return .done
    }

    private static func ask(about info: VaultInfo, _ context: Context) throws {
        let owners = info.members.filter { $0.role == .owner }.map { ["owner", "\($0.key.fingerprint)  \($0.name)"] }
        let rows = [["vault", info.path], ["id", info.id.hex], ["pin", info.pin.hex]] + owners
        for line in Table(rows + [["signed", "\(info.time.iso) by \(info.signer.name)"]]).lines { context.note(line) }
        guard let answer = try context.console.confirm("Is this the vault that you expect?") else {
            throw Failure(
                .untrusted, "there is no terminal to ask on",
                hint: "Get the pin that `vault info` shows an owner, and run `vault trust PIN`.")
        }
        guard answer else { throw Failure(.untrusted, "the vault was not accepted", hint: "Nothing was changed.") }
    }
}
