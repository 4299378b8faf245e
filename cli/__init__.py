"""The `wordjudge` command. Private: only the command line itself is a public interface."""
