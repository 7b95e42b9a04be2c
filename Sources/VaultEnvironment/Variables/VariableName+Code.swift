import VaultText

extension VariableName {
    /// Whether the variable makes a shell, an interpreter or a common tool load or run something. An entry's name never
    /// sets one, or whoever writes a folder could run code as all who select it. A project or a command line may.
    static func loadsCode(_ name: String, value: Bytes) -> Bool {
        switch name {
        // A shell reads the file that this names, but `ENV=production` is everywhere.
        case "ENV": !value.allSatisfy { $0.isASCIIAlphanumeric || "-_".utf8.contains($0) }
        // Shells. Bash evaluates what is assigned to its numeric variables.
        case "HOME", "SHELL", "ZDOTDIR", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_DATA_HOME", "XDG_DATA_DIRS",
            "SHELLOPTS", "BASHOPTS", "CDPATH", "FPATH", "MODULE_PATH", "MAILPATH", "MAILCHECK", "HISTFILE", "INPUTRC",
            "PS3",
            "PROMPT", "PROMPT2", "PROMPT3", "PROMPT4", "RPROMPT", "RPROMPT2", "RPS1", "RPS2", "SPROMPT", "NULLCMD",
            "READNULLCMD", "RANDOM", "SRANDOM", "SECONDS", "OPTIND", "HISTCMD", "BASH_LOADABLES_PATH":
            true
        // Programs that other programs start.
        case "EDITOR", "VISUAL", "FCEDIT", "PAGER", "MANPAGER", "BROWSER", "LESSOPEN", "LESSCLOSE", "VIMINIT", "EXINIT",
            "SSH_ASKPASS", "SUDO_ASKPASS", "SUDO_EDITOR", "RSYNC_RSH", "RSYNC_CONNECT_PROG", "TAR_OPTIONS", "MAKEFLAGS",
            "GNUMAKEFLAGS", "MAKEFILES", "CC", "CXX", "PSQL_EDITOR", "PSQL_PAGER", "PSQLRC", "GH_PAGER", "GH_EDITOR",
            "GH_BROWSER":
            true
        case "NODE_OPTIONS", "NODE_PATH", "NODE_REPL_EXTERNAL_MODULE", "BUN_OPTIONS", "YARN_YARN_PATH",
            "YARN_RC_FILENAME",
            "YARN_REGISTRY", "YARN_NPM_REGISTRY_SERVER", "COREPACK_NPM_REGISTRY":
            true
        case "PYTHONPATH", "PYTHONHOME", "PYTHONSTARTUP", "PYTHONWARNINGS", "PYTHONBREAKPOINT", "PYTHONINSPECT",
            "PYTHONUSERBASE", "PYTHONEXECUTABLE", "PYTHONPLATLIBDIR", "PYTHONPYCACHEPREFIX", "PYTEST_ADDOPTS",
            "PYTEST_PLUGINS", "PIP_CONFIG_FILE", "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS",
            "PIP_REQUIREMENT",
            "PIP_CONSTRAINT", "UV_INDEX", "UV_INDEX_URL", "UV_DEFAULT_INDEX", "UV_EXTRA_INDEX_URL":
            true
        case "RUBYOPT", "RUBYLIB", "RUBYPATH", "RUBYSHELL", "RUBYGEMS_GEMDEPS", "GEM_HOME", "GEM_PATH",
            "BUNDLE_GEMFILE",
            "BUNDLE_PATH", "PERL5OPT", "PERL5LIB", "PERL5DB", "PERL5SHELL", "PERLLIB", "PERLIO", "PERL_USE_UNSAFE_INC":
            true
        case "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "JAVA_OPTIONS", "JAVA_OPTS", "JAVA_HOME",
            "CLASSPATH",
            "IBM_JAVA_OPTIONS", "OPENJ9_JAVA_OPTIONS", "MAVEN_OPTS", "GRADLE_OPTS", "ANT_OPTS", "SBT_OPTS",
            "CATALINA_OPTS":
            true
        case "PHPRC", "PHP_INI_SCAN_DIR", "LUA_INIT", "LUA_PATH", "LUA_CPATH", "GOFLAGS", "RUSTC", "RUSTC_WRAPPER",
            "RUSTFLAGS", "DOTNET_STARTUP_HOOKS", "CORECLR_PROFILER_PATH", "ERL_FLAGS", "ERL_AFLAGS", "ERL_ZFLAGS",
            "OPENSSL_CONF", "OPENSSL_ENGINES", "OPENSSL_MODULES", "GLIBC_TUNABLES":
            true
        case "GIT_SSH", "GIT_SSH_COMMAND", "GIT_ASKPASS", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER",
            "GIT_EXEC_PATH",
            "GIT_EXTERNAL_DIFF", "GIT_PROXY_COMMAND", "GIT_TEMPLATE_DIR", "GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE",
            "GIT_ALLOW_PROTOCOL":
            true
        // Tools that deploy, and whose configuration can name a command.
        case "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AWS_PAGER", "KUBECONFIG", "DOCKER_CONFIG",
            "TF_CLI_CONFIG_FILE", "RCLONE_CONFIG", "RCLONE_PASSWORD_COMMAND", "RESTIC_PASSWORD_COMMAND",
            "BORG_PASSCOMMAND",
            "BORG_RSH", "VAULT_GIT", "VAULT_ENV":
            true
        default:
            name.utf8.starts(with: "GIT_CONFIG".utf8) || name.utf8.starts(with: "GIT_TRACE".utf8)
                || name.utf8.starts(with: "TF_CLI_ARGS".utf8) || configuresNPM(name)
        }
    }

    /// npm takes any option from a variable, in either case. A login is the one sort that belongs in a vault.
    private static func configuresNPM(_ name: String) -> Bool {
        let lowered = name.utf8.lazy.map(\.asciiLowercased)
        guard lowered.starts(with: "npm_config_".utf8) else { return false }
        return !["token", "_auth", "password"].contains { lowered.reversed().starts(with: $0.utf8.reversed()) }
    }
}
