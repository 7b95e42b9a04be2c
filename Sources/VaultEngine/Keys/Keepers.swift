import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// The keyring and age. The key goes to them and comes back through pipes. They keep the terminal and standard error,
/// where a plugin asks for a PIN or a touch.
struct Keepers {
    let variables: Variables

    func storeInKeyring(_ key: PinnedKey, item: String) throws -> KeptKey {
        let storing = Keyring.storing(item: item)
        let line = KeyText.secret(key).line
        let input = SecretBytes(
            Bytes(storing.beforeSecret.utf8), line.slice(0..<line.count - 1), Bytes(storing.afterSecret.utf8))
        _ = try run(storing.command, as: .keyring, input: input)
        return KeptKey(key, in: .keyring(item: item))
    }

    /// Returns whether that worked.
    @discardableResult
    func removeFromKeyring(item: String) -> Bool { (try? run(Keyring.removing(item: item), as: .keyring)) != nil }

    func sealWithAge(_ key: PinnedKey, identity: String) throws -> KeptKey {
        let command = ["age", "--encrypt", "--armor", "--identity", identity]
        let sealed = try run(command, as: .age, input: KeyText.secret(key).line)
        return KeptKey(key, in: .age(identity: identity, sealed: sealed.lend { String(decoding: $0, as: UTF8.self) }))
    }

    func fetch(_ kept: KeptKey) throws -> PinnedKey {
        let keeper: KeeperFault.Keeper
        let text: SecretBytes
        switch kept.place {
        case .keyring(let item):
            keeper = .keyring
            text = try run(Keyring.finding(item: item), as: keeper, failure: .notFound)
        case .age(let identity, let sealed):
            keeper = .age
            let input = SecretBytes(copying: Bytes(sealed.utf8))
            text = try run(["age", "--decrypt", "--identity", identity], as: keeper, input: input)
        }
        guard case .secret(let key) = try? text.lend({ try KeyText($0) }), KeptKey(key, in: kept.place) == kept else {
            throw VaultError.locked(.keeper(KeeperFault(keeper, .otherKey)))
        }
        return key
    }

    private func run(
        _ command: [String], as keeper: KeeperFault.Keeper, input: SecretBytes = SecretBytes(copying: []),
        failure: KeeperFault.Cause = .failed
    ) throws -> SecretBytes {
        try variables.require(program: command[0], for: keeper)
        guard let output = try ChildProcess.secretOutput(of: command, variables: variables, input: input) else {
            throw VaultError.locked(.keeper(KeeperFault(keeper, failure)))
        }
        return output
    }
}

extension Variables {
    func require(program: String, for keeper: KeeperFault.Keeper) throws(VaultError) {
        if find(program: program) == nil {
            throw .locked(.keeper(KeeperFault(keeper, .notInstalled(program: program))))
        }
    }
}
