import VaultSandbox
import VaultText

extension SandboxError: Explainable {
    var failure: Failure {
        let (status, hint) = advice
        return Failure(status, description, hint: hint)
    }

    private var advice: (ExitStatus, String) {
        switch self {
        case .notOnThisSystem: (.failed, "Run it in a Linux virtual machine, such as Lima's, or on a Linux runner.")
        case .noBubblewrap: (.failed, "Install it, as with `sudo apt-get install bubblewrap`.")
        case .noBroker:
            (.failed, "`make install` and install.sh put it in libexec, beside bin. Install again with either.")
        case .brokerFailed:
            (.failed, "It needs libcurl (`sudo apt-get install libcurl4`), and must be of this release.")
        case .wallsFailed:
            (
                .failed,
                "It needs user namespaces. On Ubuntu 24.04: `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. "
                    + "In Docker: add --security-opt for each of seccomp=unconfined, apparmor=unconfined and "
                    + "systempaths=unconfined."
            )
        case .folderTooWide(let path):
            (.failed, "Run it in a project's folder. If you mean it, add --write \(ShellQuoting.word(path)).")
        case .alwaysHidden: (.usage, "It holds keys, an agent or the machine's own processes. Name another path.")
        case .linkLeadsOut: (.failed, "If you made that link yourself, name the path that it leads to.")
        case .cannotGuard:
            (.failed, "It decides what runs outside. In place of a link, put the file itself, or set core.hooksPath.")
        case .tooManyMounts: (.badInput, "Run it in a smaller folder, or name smaller ones with --read and --write.")
        case .streamIsFolder: (.usage, "Redirect it to a file, and show the folder with --read.")
        case .badHost: (.usage, "Give the host alone, such as registry.npmjs.org.")
        case .privilegedPort: (.usage, "Have the server listen on a higher port.")
        case .opensVault: (.usage, "Select the secrets that the command needs, and pass those.")
        case .sharedURLVariable: (.conflict, "Select one of them, or give one another --url-var.")
        }
    }
}
