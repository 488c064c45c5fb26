"""PMI-tuning's equations 4 to 10 as the paper writes them: one sentence at a time, nothing shared or skipped."""

import torch


def reference_factors(network, tokenizer, prompts, subject, middle, object_, end, *, masking, concept_side, weight):
    """Salience, sufficiency and necessity of the sentence `subject + middle + object_ + end`."""
    s, p, o, stop = (tokenizer(text, add_special_tokens=False)["input_ids"] for text in (subject, middle, object_, end))
    words, mask = network.get_input_embeddings(), tokenizer.mask_token_id
    soft = [torch.empty(0, words.embedding_dim)] * 3 if prompts is None else prompts.split([3, 4, 5])

    def log_probabilities(s, o):
        """At the subject's positions, and at the object's."""
        opening, s, middle, o, closing = (
            words(torch.tensor(ids)) for ids in ([tokenizer.cls_token_id], s, p, o, [*stop, tokenizer.sep_token_id])
        )
        pieces = [opening, s, soft[0], middle, soft[1], o, soft[2], closing]
        logits = network(inputs_embeds=torch.cat(pieces)[None]).logits[0]
        parts = logits.log_softmax(dim=1).split([len(piece) for piece in pieces])
        return parts[1], parts[5]

    def masked(tokens, place=None):
        return [mask if masking == "span" or place in (None, other) else token for other, token in enumerate(tokens)]

    def log_p_of_o(s):
        return sum(log_probabilities(s, masked(o, i))[1][i, o[i]] for i in range(len(o)))

    def log_p_of_s(o):
        return sum(log_probabilities(masked(s, i), o)[0][i, s[i]] for i in range(len(s)))

    o_given_s, s_given_o, o_alone, s_alone = log_p_of_o(s), log_p_of_s(o), log_p_of_o(masked(s)), log_p_of_s(masked(o))
    necessity = (s_given_o - 0.66 * s_alone) / (-s_given_o - 0.66 * o_alone)
    sufficiency = (o_given_s - 0.66 * o_alone) / (-o_given_s - 0.66 * s_alone)
    if concept_side == "object":
        sufficiency, necessity = necessity, sufficiency
    return torch.stack([weight * sufficiency + (1 - weight) * necessity, sufficiency, necessity])
