import VaultEngine

extension KeyFileError: Explainable {
    var failure: Failure {
        switch self {
        case .noKeyFile:
            Failure(
                .locked, "there is no key file",
                hint: "Name one with --key-file, or make one with `vault keygen -o ~/.config/vault/key`.")
        case .notInAFile(let variable):
            .usage("the key in use comes from \(variable), not a file", hint: "Unset it, or add --key-file.")
        case .notYours(let path):
            Failure(.failed, "\(path) is not a regular file of yours", hint: "Run this as the key file's owner.")
        case .sshKey(let path):
            Failure(
                .badInput, "\(path) is an SSH key, and ssh could not read it in another form",
                hint: "`ssh-keygen -p -f FILE` sets or removes its passphrase.")
        case .unusableIdentity:
            Failure(
                .badInput, "--identity does not name an identity file",
                hint: "It takes the path of a file from age-keygen or an age plugin, which must stay there.")
        case .keeper(let fault): Failure(.failed, fault.description, hint: "The key file is as it was. " + fault.hint)
        case .changedMeanwhile(let path):
            Failure(.conflict, "\(path) was changed meanwhile", hint: "Nothing was written. Run the command again.")
        case .notReadBack(let path):
            Failure(.failed, "the new form of \(path) did not give the key back", hint: "The key file is as it was.")
        }
    }
}
